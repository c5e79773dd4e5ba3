"""A chunked scan and recurrence in Triton."""

from __future__ import annotations

from typing import Any, NamedTuple

import torch
import triton
from rival_common import accumulator
from triton_kernels import scan_parts

from harness_worker.frameworks import dtype_name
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

# The best of a sweep over 1 GiB on an H200, as (tile, width, warps, stages).
SHORT_ROWS = (512, 1, 1, 1)
LONG_ROWS = (4096, 1, 4, 1)
COLUMNS = (1024, 128, 1, 3)
FEW_COLUMNS = (2048, 16, 4, 3)

# With fewer elements than this being loaded on each multiprocessor, memory is so idle that lines are
# better cut into parts, though that takes a second pass over the input.
LEAST_LOADING_PER_SM = 7000
PROGRAMS_PER_SM_WHEN_CUT = 16

SCAN_OF_TOTALS = dict(STEP=1, REVERSE=False, EXCLUSIVE=True, TOTALS=False, HAS_STARTS=False)


class Tiling(NamedTuple):
    outer: int
    length: int
    inner: int
    lines: int  # of a tile
    chunk: int
    part_length: int
    parts: int
    groups: int  # of lines


def supports(task: Task) -> bool | str:
    if task.in_place and not task.inclusive:
        return "a tile would read what the one before it has written"
    if any(task.params[name] != "auto" and task.params[name].bit_count() > 1 for name in SIZES):
        return "`tile`, `width` and `warps` must be powers of two"
    return True


def multiprocessors() -> int:
    return int(torch.cuda.get_device_properties(torch.cuda.current_device()).multi_processor_count)


def fills_gpu(programs: int, tile: int, stages: int) -> bool:
    return programs * tile * stages >= LEAST_LOADING_PER_SM * multiprocessors()


def choose_params(outer: int, length: int, inner: int, task: Task) -> tuple[int, int, int, int]:
    if inner == 1:
        return SHORT_ROWS if length <= 1024 else LONG_ROWS
    for tile, width, warps, stages in (COLUMNS, FEW_COLUMNS):
        # Narrow tiles of narrow types waste too much of each memory transaction.
        is_wide_enough = width * int(task.type.lstrip("bfiu")) >= 512
        if is_wide_enough and fills_gpu(outer * triton.cdiv(inner, width), tile, stages):
            return tile, width, warps, stages
    return COLUMNS


def choose_tiling(outer: int, length: int, inner: int, task: Task, may_cut: bool) -> Tiling:
    tile, longest = task.params["tile"], triton.next_power_of_2(max(length, 2))
    if inner > 1:
        lines = min(task.params["width"], triton.next_power_of_2(inner), tile // 2)
        chunk, groups = min(tile // lines, longest), outer * triton.cdiv(inner, lines)
    else:
        chunk = min(tile, longest)
        lines = min(tile // chunk, triton.next_power_of_2(outer))
        groups = triton.cdiv(outer, lines)
    chunks, wanted = triton.cdiv(length, chunk), 1
    if may_cut and chunks > 4 and not fills_gpu(groups, tile, task.params["stages"]):
        wanted = triton.cdiv(PROGRAMS_PER_SM_WHEN_CUT * multiprocessors(), groups)
    part_length = triton.cdiv(chunks, wanted) * chunk
    parts = triton.cdiv(length, part_length)
    return Tiling(outer, length, inner, lines, chunk, part_length, parts, groups)


class Plan:
    def __init__(self, task: Task) -> None:
        outer, length, inner = (1, task.n, 1) if task.axis == 0 else (*task.shape, 1)[:3]
        for name, value in zip(params, choose_params(outer, length, inner, task)):
            if task.params[name] == "auto":
                task.params[name] = value
        self.tiling = choose_tiling(outer, length, inner, task, may_cut=True)
        parts = self.tiling.parts
        self.tiling_of_parts = choose_tiling(outer, parts, inner, task, may_cut=False)
        # Triton computes in 32 bits or more. Sums of narrower integers wrap alike in those.
        wide = "i32" if task.out_type in ("i8", "u8") else accumulator(task)
        dtype = getattr(torch, dtype_name(wide))
        self.constants = torch.tensor([task.identity, task.init], dtype=dtype).cuda()
        count = outer * parts * inner if parts > 1 else 1
        self.total_a, self.total_b, self.starts = (
            self.constants.new_empty(count) for _ in range(3)
        )


def prepare(task: Task) -> None:
    task.plan = Plan(task) if task.n else None


def launch(a: Any, b: Any, out: Any, tiling: Tiling, task: Task, **options: Any) -> None:
    plan = task.plan
    scan_parts[(tiling.groups * tiling.parts,)](
        *(a, b, plan.total_a, out, plan.constants, plan.starts),
        *(tiling.outer, tiling.length, tiling.inner, tiling.part_length, tiling.parts),
        OP=task.op,
        COLUMNS=tiling.inner > 1,
        LINES=tiling.lines,
        CHUNK=tiling.chunk,
        STAGES=task.params["stages"],
        num_warps=task.params["warps"],
        **options,
    )


def scan(x: Any, out: Any, task: Task) -> None:
    plan = task.plan
    if plan is None:
        return
    is_interleaved = task.op == "affine" and not isinstance(x, tuple)
    a, b = x.unbind(-1) if is_interleaved else x if isinstance(x, tuple) else (x, x)
    form = {"STEP": 1 + is_interleaved, "REVERSE": task.reverse, "EXCLUSIVE": not task.inclusive}
    is_cut = plan.tiling.parts > 1
    if is_cut:
        launch(a, b, plan.total_b, plan.tiling, task, TOTALS=True, HAS_STARTS=False, **form)
        totals = (plan.total_a, plan.total_b)
        launch(*totals, plan.starts, plan.tiling_of_parts, task, **SCAN_OF_TOTALS)
    launch(a, b, out, plan.tiling, task, TOTALS=False, HAS_STARTS=is_cut, **form)
