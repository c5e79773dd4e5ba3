"""Saxpy as a Numba kernel on CUDA."""

from typing import Any

from numba import cuda

device = "cuda"
arrays = "cupy"


def kernel(alpha: Any, x: Any, y: Any) -> None:
    i = cuda.grid(1)
    if i < x.size:
        y[i] += alpha * x[i]


jitted = cuda.jit(kernel)


def supports(task: Any) -> bool:
    return bool(task.type == "f64" and task.n)


def saxpy(x: Any, out: Any, task: Any) -> None:
    jitted[(task.n + 255) // 256, 256, cuda.external_stream(task.stream)](task.alpha, x, out)
