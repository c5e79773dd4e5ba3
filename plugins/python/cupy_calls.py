"""The functions of `cupy`."""

from __future__ import annotations

from typing import Any

import cupy
from numpy_like import scan_lines, ufunc_for
from rival_common import Kernel, rounds_sums

from harness_worker.task import Task

# CuPy compiles with -ftz=true, under which `a * x + y` would flush subnormal numbers to zero.
FMA_F32 = """float sum = (float)y;
asm("fma.rn.f32 %0, %1, %2, %0;" : "+f"(sum) : "f"(a), "f"((float)x));
y = sum"""
SAXPY_F32 = cupy.ElementwiseKernel("T x, float32 a", "T y", FMA_F32, "saxpy")
SAXPY_F64 = cupy.ElementwiseKernel("T x, float64 a", "T y", "y = a * x + y", "daxpy")


def reduce(x: Any, out: Any, task: Task) -> Any:
    """It returns new arrays: CUB's results would be copied to `out`, and `min` can fail on one."""
    if not x.size:
        return out.fill(task.init)
    axis = None if x.ndim == 1 else task.axis
    dtype = cupy.float32 if rounds_sums(task) else out.dtype
    result = x.sum(axis, dtype) if task.op == "sum" else getattr(x, task.op)(axis)
    if task.init != task.identity:
        ufunc_for(cupy, task)(result, result.dtype.type(task.init), out=result)
    return result.astype(out.dtype, order="C", copy=False)


def cumsum(x: Any, axis: int, dtype: Any, out: Any) -> Any:
    return cupy.cumsum(x, None if x.ndim == 1 else axis, dtype, out)  # CUB serves only axis=None


def scan(x: Any, out: Any, task: Task) -> None:
    scan_lines(cupy, cumsum, x, out, task)


def saxpy(x: Any, out: Any, task: Task) -> None:
    """With the default of 128 threads, starting the blocks takes longer than moving the data."""
    (SAXPY_F64 if task.type == "f64" else SAXPY_F32)(x, task.alpha, out, block_size=256)


def make_kernel(task: Task) -> Kernel:
    function: Any = {"scan": scan, "saxpy": saxpy, "reduce": reduce, "fold": reduce}[task.primitive]
    return lambda x, out: function(x, out, task)
