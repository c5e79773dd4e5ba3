"""The functions of `torch` and `torch_cpu`."""

from __future__ import annotations

from typing import Any, Callable

import torch
from rival_common import CompiledJobs, Kernel, accumulator, is_plain_cumsum, rounds_sums

from harness_worker.frameworks import dtype_name
from harness_worker.task import Task

# Without a reset, the ninth shape would pass PyTorch's limit on recompiling.
_compiled = CompiledJobs(torch.compiler.reset)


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
        if task.variant == "compiled" and task.type in ("i8", "u8"):
            # Compiled, amin and amax of bytes can give a value that no element has.
            return lambda x, out: finish(extreme(x.int(), axis).to(x.dtype))
        return lambda x, out: finish(extreme(x, axis))
    # A sum of halves is rounded at its end, before `init` could enter. On the host, each thread's
    # share is rounded too.
    is_direct &= bool(task.stream) or not rounds_sums(task)
    dtype = dtype_of(task.out_type if is_direct else accumulator(task))
    if is_direct:
        return lambda x, out: torch.sum(x, axis, dtype=dtype, out=out)
    return lambda x, out: finish(torch.sum(x, axis, dtype=dtype))


def scan_kernel(task: Task) -> Kernel:
    axis, op, finish = task.axis, task.op, init_step(task)
    reverse, inclusive, identity, init = task.reverse, task.inclusive, task.identity, task.init
    length, wide = task.shape[axis], dtype_of(accumulator(task))
    # For a GPU, a scan in bytes of over 1,024 elements does not compile.
    avoids_bytes = task.variant == "compiled" and task.stream and task.out_type in ("i8", "u8")

    def scanned(x: Any) -> Any:
        if op == "sum":
            return torch.cumsum(x, axis, dtype=torch.int32 if avoids_bytes else wide)
        extreme = torch.cummin if op == "min" else torch.cummax
        return extreme(x.int() if avoids_bytes else x, axis).values.to(x.dtype)

    def scan_shifted(x: Any, out: Any) -> None:
        torch.cumsum(x[:-1], 0, dtype=wide, out=out[1:])
        out[:1].zero_()

    def scan_anything(x: Any, out: Any) -> Any:
        x = x.flip(axis) if reverse else x
        if not inclusive:
            first = torch.full_like(x.narrow(axis, 0, 1), identity)
            x = torch.cat([first, x.narrow(axis, 0, length - 1)], axis)
        result = finish(scanned(x))
        return (result.flip(axis) if reverse else result).contiguous()

    if length == 1 and not inclusive:  # compiled, a cumsum of constants would ignore its `dtype`
        return lambda x, out: out.fill_(init)
    if task.variant == "eager" and is_plain_cumsum(task):
        return lambda x, out: torch.cumsum(x, axis, dtype=wide, out=out)
    is_flat_sum = op == "sum" and axis == 0 and not reverse and not rounds_sums(task)
    if task.variant == "eager" and is_flat_sum and init == 0:
        return scan_shifted
    return scan_anything


def saxpy_kernel(task: Task) -> Kernel:
    alpha = task.alpha
    return lambda x, out: out.add_(x, alpha=alpha)


def make_kernel(task: Task) -> Kernel:
    if not task.n:
        return lambda x, out: out.fill_(task.init)
    if task.offsets is not None:
        return segments_kernel(task)
    kernel = {"scan": scan_kernel, "saxpy": saxpy_kernel}.get(task.primitive, reduce_kernel)(task)
    if task.variant == "compiled":
        kernel = _compiled.get(task, lambda: torch.compile(kernel, fullgraph=True, dynamic=False))
    return kernel
