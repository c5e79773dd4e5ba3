from typing import Any

import triton
import triton.language as tl

device, arrays = "cuda", "torch"  # the current stream is the timed one
params = {"block": 1024}  # to sweep it: example.block = 256..4096


@triton.jit
def kernel(x: tl.tensor, y: tl.tensor, alpha: tl.tensor, n: tl.tensor, BLOCK: tl.constexpr) -> None:
    i = tl.program_id(0).to(tl.int64) * BLOCK + tl.arange(0, BLOCK)
    result = alpha * tl.load(x + i, i < n).to(tl.float32) + tl.load(y + i, i < n)
    tl.store(y + i, result, i < n)


def supports(task: Any) -> bool | str:
    return task.type != "f64" or "Triton passes alpha as f32"


def saxpy(x: Any, out: Any, task: Any) -> None:
    block = task.params["block"]
    kernel[(triton.cdiv(task.n, block),)](x, out, task.alpha, task.n, block)
