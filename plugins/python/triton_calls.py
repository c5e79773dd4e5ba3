"""How `triton` tiles a job, and launches its kernel."""

from __future__ import annotations

from typing import Any, NamedTuple

import torch
import triton
import triton.language as tl
from rival_common import Kernel, accumulator
from triton_kernels import scan_parts_general, scan_parts_specialised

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

SMALL_JOB = 2**20 + 1  # elements, up to which launching takes most of the time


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
    """Each size of tile is compiled anew, so few lines take none smaller than short rows do."""
    tile = task.params["tile"]
    are_few = outer == inner == 1 or not may_cut
    longest = triton.next_power_of_2(max(length, SHORT_ROWS[0] if are_few else 2))
    if inner > 1:
        lines = min(task.params["width"], triton.next_power_of_2(inner), tile // 2)
        chunk, groups = min(tile // lines, longest), outer * triton.cdiv(inner, lines)
    else:
        chunk = min(tile, longest)
        lines = 1 if are_few else tile // chunk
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

    def choose_kernel(self, a: Any, out: Any) -> Any:
        tiling, task = self.tiling, self.task
        run = tiling.inner if tiling.inner > 1 else tiling.length
        has_vectors = not task.reverse and (run | a.data_ptr() | out.data_ptr()) % 16 == 0
        return scan_parts_specialised if has_vectors or task.n > SMALL_JOB else scan_parts_general

    def launch(self, kernel: Any, a: Any, b: Any, out: Any, tiling: Tiling, **form: int) -> None:
        task, length = self.task, tiling.length
        if kernel is scan_parts_specialised and length in (2, 4, 8):
            length = tl.constexpr(length)  # or Triton would not load such a row as one vector
        kernel[(tiling.groups * tiling.parts,)](
            *(a, b, self.total_a, out, self.constants, self.starts),
            *(tiling.outer, length, tiling.inner, tiling.part_length, tiling.parts),
            OP=task.op,
            COLUMNS=tiling.inner > 1,
            LINES=tiling.lines,
            CHUNK=tiling.chunk,
            STAGES=task.params["stages"],
            num_warps=task.params["warps"],
            **form,
        )

    def scan(self, x: Any, out: Any) -> None:
        task = self.task
        is_interleaved = task.op == "affine" and not isinstance(x, tuple)
        a, b = x.unbind(-1) if is_interleaved else x if isinstance(x, tuple) else (x, x)
        kernel = self.choose_kernel(a, out)
        step, form = (
            1 + is_interleaved,
            dict(forward=1 - task.reverse, inclusive=int(task.inclusive)),
        )
        if kernel is scan_parts_specialised:
            form = {name: tl.constexpr(value) for name, value in form.items()}
        if self.tiling.parts > 1:
            self.launch(kernel, a, b, self.total_b, self.tiling, TOTALS=True, STEP=step, **form)
            totals = (self.total_a, self.total_b, self.starts, self.tiling_of_parts)
            self.launch(scan_parts_general, *totals, TOTALS=False, STEP=1, forward=1, inclusive=0)
        self.launch(kernel, a, b, out, self.tiling, TOTALS=False, STEP=step, **form)


def make_kernel(task: Task) -> Kernel:
    return Plan(task).scan if task.n else lambda x, out: None
