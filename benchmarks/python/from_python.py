"""Launches saxpy_kernel from Python."""

from pathlib import Path
from typing import Any

import cupy

device = "cuda"
arrays = "cupy"

kernel = cupy.RawKernel(Path(__file__).with_name("saxpy_kernel.cuh").read_text(), "saxpy_kernel")


def supports(task: Any) -> bool:
    return bool(task.type == "f32" and task.n)


def saxpy(x: Any, out: Any, task: Any) -> None:
    blocks = (task.n + 255) // 256
    kernel((blocks,), (256,), (cupy.float32(task.alpha), x, out, cupy.uint64(task.n)))
