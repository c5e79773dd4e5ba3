"""PyTorch on a GPU, eager and compiled."""

from __future__ import annotations

import os

from rival_common import HALF_TYPES, call, is_plain_cumsum, prepare_with

from harness_worker.task import Task

# Otherwise a pool of compilers starts in the background, and takes CPUs from the first samples.
os.environ.setdefault("TORCHINDUCTOR_COMPILE_THREADS", "1")

device = "cuda"
arrays = "torch"
features = ["rows", "columns", "ragged", "reverse", "widen", "u8"]
variants = {
    "eager": "sum, amin, amax, segment_reduce, cumsum, cummin, cummax and add_",
    "compiled": "the same under torch.compile, for each shape anew",
}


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
    if task.in_place and (task.variant == "compiled" or not is_plain_cumsum(task)):
        return "PyTorch cannot do this scan in place"
    return True


prepare = prepare_with("torch_calls")
reduce = scan = fold = saxpy = call
