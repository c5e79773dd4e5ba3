"""NumPy's ufuncs: reduce, reduceat and accumulate, on one thread."""

from __future__ import annotations

from typing import Any

import numpy
from numpy_like import scan_lines, ufunc_for, write_with_init
from rival_common import HALF_TYPES, rounds_sums

from harness_worker.task import Task

features = ["rows", "columns", "ragged", "reverse", "widen", "u8"]
numpy.seterr(all="ignore")  # overflow and NaN are part of the job


def supports(task: Task) -> bool | str:
    if task.op == "affine":
        return "NumPy has no recurrence"
    if task.type == "bf16":
        return "NumPy has no bf16 of its own"
    if task.primitive == "saxpy" and task.type in HALF_TYPES:
        return "NumPy would round the product to f16"
    if task.primitive == "scan" and "ragged" in task.features:
        return "NumPy has no segmented scan"
    return True


def prepare(task: Task) -> None:
    if task.primitive == "saxpy":
        task.plan = numpy.empty(task.shape, numpy.float32 if task.type == "f32" else numpy.float64)
    else:
        task.plan = ufunc_for(numpy, task)


def reduce_segments(x: Any, out: Any, task: Task) -> None:
    def compute(dtype: Any, to: Any) -> Any:
        starts = task.offsets[:-1]
        filled = starts < task.offsets[1:]
        if filled.all():
            return task.plan.reduceat(x, starts, dtype=dtype, out=to)
        # reduceat would give an empty segment the element after it.
        to = numpy.empty(out.shape, dtype) if to is None else to
        to[...] = task.identity
        to[filled] = task.plan.reduceat(x, starts[filled], dtype=dtype)
        return to

    write_with_init(numpy, compute, out, task)


def reduce(x: Any, out: Any, task: Task) -> None:
    if task.offsets is not None:
        reduce_segments(x, out, task)
    elif rounds_sums(task):
        out[...] = task.plan.reduce(x, task.axis, numpy.float32, initial=task.init)
    else:
        task.plan.reduce(x, task.axis, out.dtype, out, False, task.init)


fold = reduce  # these operators commute


def scan(x: Any, out: Any, task: Task) -> None:
    scan_lines(numpy, task.plan.accumulate, x, out, task)


def saxpy(x: Any, out: Any, task: Task) -> None:
    numpy.add(out, numpy.multiply(x, task.alpha, task.plan), out)
