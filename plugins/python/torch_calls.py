"""The functions of `torch` and `torch_cpu`."""

from __future__ import annotations

import os
from typing import Any, Callable

import torch
from rival_common import HALF_TYPES, accumulator, job_key, rounds_sums

from harness_worker.frameworks import dtype_name
from harness_worker.task import Task

# Otherwise a pool of compilers starts in the background, and takes CPUs from the first samples.
os.environ.setdefault("TORCHINDUCTOR_COMPILE_THREADS", "1")

features = ["rows", "columns", "ragged", "reverse", "widen", "u8"]
variants = {
    "eager": "sum, amin, amax, segment_reduce, cumsum, cummin, cummax and add_",
    "compiled": "the same under torch.compile, for each shape anew",
}

Kernel = Callable[[Any, Any], Any]
_compiled: dict[tuple[object, ...], Kernel] = {}  # of the last job


def supports(task: Task) -> bool | str:
    if task.op == "affine":
        return "PyTorch has no public recurrence"
    if task.type in ("u32", "u64"):
        return "PyTorch has little arithmetic on u32 and u64"
    if "ragged" in task.features and (task.primitive == "scan" or "f" not in task.type):
        return "PyTorch has no segmented scan, and segment_reduce takes floats only"
    if "ragged" in task.features and task.variant == "compiled":
        return "torch.compile leaves segment_reduce as it is"
    if task.primitive == "saxpy" and task.type in HALF_TYPES and not task.stream:
        return "on the host, PyTorch rounds alpha to the 16-bit type"
    if task.in_place and (task.variant == "compiled" or not has_direct_scan(task)):
        return "PyTorch cannot do this scan in place"
    return True


def dtype_of(element: str) -> Any:
    return getattr(torch, dtype_name(element))


def init_step(task: Task) -> Callable[[Any], Any]:
    """Lets `init` enter a result, and gives that the output's type."""
    op, init, dtype, is_identity = (
        task.op,
        task.init,
        dtype_of(task.out_type),
        task.init == task.identity,
    )

    def step(result: Any) -> Any:
        if is_identity:
            return result.to(dtype)
        if op == "sum":
            return (result + init).to(dtype)
        return (torch.minimum if op == "min" else torch.maximum)(result, result.new_full((), init))

    return step


def segments_kernel(task: Task) -> Kernel:
    wide, finish = dtype_of(accumulator(task) if task.op == "sum" else task.type), init_step(task)
    options = {"offsets": task.offsets, "unsafe": True, "initial": task.identity}
    return lambda x, out: finish(torch.segment_reduce(x.to(wide), task.op, **options))


def reduce_kernel(task: Task) -> Kernel:
    axis, finish = task.axis, init_step(task)
    is_direct = task.init == task.identity and task.variant == "eager"
    if task.op != "sum":
        extreme = torch.amin if task.op == "min" else torch.amax
        if is_direct:
            return lambda x, out: extreme(x, axis, out=out)
        return lambda x, out: finish(extreme(x, axis))
    # A sum of halves is rounded at its end, before `init` could enter. On the host, each thread's
    # share is rounded too.
    is_direct &= bool(task.stream) or not rounds_sums(task)
    dtype = dtype_of(task.out_type if is_direct else accumulator(task))
    if is_direct:
        return lambda x, out: torch.sum(x, axis, dtype=dtype, out=out)
    return lambda x, out: finish(torch.sum(x, axis, dtype=dtype))


def has_direct_scan(task: Task) -> bool:
    """True if the job is one call of cumsum, whose running sum has the output's type on a GPU."""
    is_plain = task.inclusive and not task.reverse and task.init == task.identity
    return is_plain and task.op == "sum" and not rounds_sums(task)


def scan_kernel(task: Task) -> Kernel:
    axis, op, finish = task.axis, task.op, init_step(task)
    reverse, inclusive, identity, init = task.reverse, task.inclusive, task.identity, task.init
    length, wide = task.shape[axis], dtype_of(accumulator(task))

    def scan_shifted(x: Any, out: Any) -> None:
        torch.cumsum(x[:-1], 0, dtype=wide, out=out[1:])
        out[:1].zero_()

    def scan_anything(x: Any, out: Any) -> Any:
        x = x.flip(axis) if reverse else x
        if not inclusive:
            first = torch.full_like(x.narrow(axis, 0, 1), identity)
            x = torch.cat([first, x.narrow(axis, 0, length - 1)], axis)
        if op == "sum":
            result = finish(torch.cumsum(x, axis, dtype=wide))
        else:
            result = finish((torch.cummin if op == "min" else torch.cummax)(x, axis).values)
        return (result.flip(axis) if reverse else result).contiguous()

    if task.variant == "eager" and has_direct_scan(task):
        return lambda x, out: torch.cumsum(x, axis, dtype=wide, out=out)
    is_flat_sum = op == "sum" and axis == 0 and not reverse and not rounds_sums(task)
    if task.variant == "eager" and is_flat_sum and init == 0:
        return scan_shifted
    return scan_anything


def saxpy_kernel(task: Task) -> Kernel:
    alpha = task.alpha
    return lambda x, out: out.add_(x, alpha=alpha)


def prepare(task: Task) -> None:
    if not task.n:
        task.plan = lambda x, out: out.fill_(task.init)
    elif task.offsets is not None:
        task.plan = segments_kernel(task)
    else:
        make = {"scan": scan_kernel, "saxpy": saxpy_kernel}.get(task.primitive, reduce_kernel)
        task.plan = make(task)
    if task.n and task.variant == "compiled":
        if job_key(task) not in _compiled:
            _compiled.clear()
            torch.compiler.reset()  # or the ninth shape would pass its limit on recompiling
            _compiled[job_key(task)] = torch.compile(task.plan, fullgraph=True, dynamic=False)
        task.plan = _compiled[job_key(task)]


def call(x: Any, out: Any, task: Task) -> Any:
    return task.plan(x, out)
