"""How `triton` tiles a job, and launches its kernel."""

from __future__ import annotations

from typing import Any, NamedTuple

import torch
import triton
from rival_common import Kernel, accumulator
from triton_kernels import scan_parts

from harness_worker.frameworks import dtype_name
from harness_worker.task import Task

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
    """Each size of tile is compiled anew, so a lone line takes no smaller one than short rows."""
    tile = task.params["tile"]
    longest = triton.next_power_of_2(max(length, SHORT_ROWS[0] if outer == inner == 1 else 2))
    if inner > 1:
        lines = min(task.params["width"], triton.next_power_of_2(inner), tile // 2)
        chunk, groups = min(tile // lines, longest), outer * triton.cdiv(inner, lines)
    else:
        chunk = min(tile, longest)
        lines = tile // chunk if outer > 1 else 1
        groups = triton.cdiv(outer, lines)
    chunks, wanted = triton.cdiv(length, chunk), 1
    if may_cut and chunks > 4 and not fills_gpu(groups, tile, task.params["stages"]):
        wanted = triton.cdiv(PROGRAMS_PER_SM_WHEN_CUT * multiprocessors(), groups)
    part_length = triton.cdiv(chunks, wanted) * chunk
    parts = triton.cdiv(length, part_length)
    return Tiling(outer, length, inner, lines, chunk, part_length, parts, groups)


class Plan:
    def __init__(self, task: Task) -> None:
        self.task = task
        outer, length, inner = (1, task.n, 1) if task.axis == 0 else (*task.shape, 1)[:3]
        for name, value in zip(
            ("tile", "width", "warps", "stages"), choose_params(outer, length, inner, task)
        ):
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

    def launch(self, a: Any, b: Any, out: Any, tiling: Tiling, **options: Any) -> None:
        task = self.task
        scan_parts[(tiling.groups * tiling.parts,)](
            *(a, b, self.total_a, out, self.constants, self.starts),
            *(tiling.outer, tiling.length, tiling.inner, tiling.part_length, tiling.parts),
            OP=task.op,
            COLUMNS=tiling.inner > 1,
            LINES=tiling.lines,
            CHUNK=tiling.chunk,
            STAGES=task.params["stages"],
            num_warps=task.params["warps"],
            **options,
        )

    def scan(self, x: Any, out: Any) -> None:
        task = self.task
        is_interleaved = task.op == "affine" and not isinstance(x, tuple)
        a, b = x.unbind(-1) if is_interleaved else x if isinstance(x, tuple) else (x, x)
        form = dict(STEP=1 + is_interleaved, REVERSE=task.reverse, EXCLUSIVE=not task.inclusive)
        is_cut = self.tiling.parts > 1
        if is_cut:
            self.launch(a, b, self.total_b, self.tiling, TOTALS=True, HAS_STARTS=False, **form)
            totals = (self.total_a, self.total_b)
            self.launch(*totals, self.starts, self.tiling_of_parts, **SCAN_OF_TOTALS)
        self.launch(a, b, out, self.tiling, TOTALS=False, HAS_STARTS=is_cut, **form)


def make_kernel(task: Task) -> Kernel:
    return Plan(task).scan if task.n else lambda x, out: None
