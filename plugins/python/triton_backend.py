"""A chunked scan and recurrence in Triton."""

from __future__ import annotations

from rival_common import call, prepare_with

from harness_worker.task import Task

device = "cuda"
arrays = "torch"
features = ["rows", "columns", "reverse", "split", "widen", "u8", "half_affine"]
params = {
    "tile": {"default": "auto", "min": 32, "max": 2**14, "help": "elements that a program holds"},
    "width": {"default": "auto", "min": 1, "max": 2**10, "help": "columns of a tile"},
    "warps": {"default": "auto", "min": 1, "max": 32, "help": "of a program"},
    "stages": {"default": "auto", "min": 1, "max": 8, "help": "tiles that are loaded at once"},
}
SIZES = ("tile", "width", "warps")


def facts() -> dict[str, str]:
    import triton

    return {"library.triton": triton.__version__}


def supports(task: Task) -> bool | str:
    if task.in_place and not task.inclusive:
        return "a tile would read what the one before it has written"
    if any(task.params[name] != "auto" and task.params[name].bit_count() > 1 for name in SIZES):
        return "`tile`, `width` and `warps` must be powers of two"
    return True


prepare = prepare_with("triton_calls")
scan = call
