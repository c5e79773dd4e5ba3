"""Reduce and scan through the part of NumPy's interface that CuPy shares."""

from __future__ import annotations

from typing import Any, Callable

from rival_common import part, rounds_sums

from harness_worker.task import Task


def ufunc_for(library: Any, task: Task) -> Any:
    return getattr(library, {"sum": "add", "min": "minimum", "max": "maximum"}[task.op])


def write_with_init(library: Any, compute: Callable[..., Any], out: Any, task: Task) -> None:
    """Has `compute(dtype, out)` fill `out`, and then lets `init` enter each element of it."""
    if rounds_sums(task):
        wide = compute(library.float32, None)
        library.add(wide, library.float32(task.init), out=out, casting="unsafe")
        return
    compute(out.dtype, out)
    if task.init != task.identity:
        ufunc_for(library, task)(out, out.dtype.type(task.init), out=out)


def scan_lines(library: Any, accumulate: Callable[..., Any], x: Any, out: Any, task: Task) -> None:
    """`accumulate(x, axis, dtype, out)` is the library's inclusive scan."""
    if task.reverse:
        x, out = part(x, task, None, None, -1), part(out, task, None, None, -1)
    first = None
    if not task.inclusive:
        x, first, out = part(x, task, None, -1), part(out, task, None, 1), part(out, task, 1, None)
    if out.size:
        write_with_init(library, lambda dtype, to: accumulate(x, task.axis, dtype, to), out, task)
    if first is not None:
        first[...] = task.init
