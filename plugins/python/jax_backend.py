"""JAX on a GPU, under jit, timed by the host's clock."""

from __future__ import annotations

from rival_common import call, prepare_with

from harness_worker.task import Task

device = "cuda"
arrays = "jax"
features = ["rows", "columns", "ragged", "reverse", "split", "widen", "u8", "half_affine"]


def supports(task: Task) -> bool | str:
    if task.in_place:
        return "JAX cannot write into an array that it is lent"
    if "ragged" in task.features and (task.primitive == "scan" or task.op == "affine"):
        return "JAX has no segmented scan"
    return True


prepare = prepare_with("jax_calls")
reduce = scan = fold = saxpy = call
