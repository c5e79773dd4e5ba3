"""CuPy's sum, min, max and cumsum, and a fused saxpy."""

from __future__ import annotations

from rival_common import call, prepare_with

from harness_worker.task import Task

device = "cuda"
arrays = "cupy"
features = ["rows", "columns", "reverse", "widen", "u8"]


def supports(task: Task) -> bool | str:
    if task.op == "affine":
        return "CuPy has no recurrence"
    if task.type == "bf16":
        return "CuPy's bf16 is experimental"
    if task.primitive == "scan" and task.op != "sum":
        return "CuPy has no running minimum or maximum"
    if task.in_place and not task.inclusive:
        return "CuPy does not promise a scan between arrays that overlap in part"
    return True


prepare = prepare_with("cupy_calls")
reduce = scan = fold = saxpy = call
