#!/usr/bin/env python3
"""Turns runs of configs/versus_gpu.ini or versus_cpu*.ini into docs/performance.md's tables."""

import argparse
import csv
from collections.abc import Callable
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

KIB, MIB = 1 << 10, 1 << 20


class Row(NamedTuple):
    experiment: str
    lines: str
    primitive: str
    op: str
    type: str
    n: int
    offset: int
    timing: str
    speedup: float
    speedup_high: float
    ceiling: float
    baseline: str

    @property
    def width(self) -> int:
        return int(self.type.lstrip("bfiu")) // 8

    @property
    def input_bytes(self) -> int:
        return self.n * self.width * (2 if self.op == "affine" else 1)

    def is_a(self, *kinds: str) -> bool:
        """A kind is a primitive, or `affine fold` or `affine scan`."""
        return ("affine " if self.op == "affine" else "") + self.primitive in kinds


def between(row: Row, low: int, high: int = 1 << 60) -> bool:
    return low <= row.input_bytes <= high and row.timing == "kernel"


def large(row: Row, *kinds: str) -> bool:
    return row.is_a(*kinds) and between(row, 256 * MIB)


def section(experiment: str, primitive: str) -> Callable[[Row], bool]:
    return lambda row: (row.experiment, row.primitive) == (experiment, primitive)


Groups = dict[str, Callable[[Row], bool]]

GPU: Groups = {
    "Every row": lambda r: True,
    "Reduce and fold, 128 KiB to 16 MiB": lambda r: (
        r.is_a("reduce", "fold") and between(r, 128 * KIB, 16 * MIB)
    ),
    "The same, 256 MiB and up": lambda r: large(r, "reduce", "fold") and not r.offset,
    "The same, off alignment": lambda r: large(r, "reduce", "fold") and r.offset > 0,
    "Reduce, 128 KiB to 4 MiB, `call`, warm": lambda r: r.timing == "call",
    "Scan, 4 and 8 bytes, 128 KiB to 64 MiB": lambda r: (
        r.is_a("scan") and r.width >= 4 and between(r, 128 * KIB, 64 * MIB)
    ),
    "Scan, 4 and 8 bytes, 256 MiB and up": lambda r: large(r, "scan") and r.width >= 4,
    "Scan, `i8`, 256 MiB and up": lambda r: large(r, "scan") and r.width == 1,
    "Scan, `f16` and `bf16`, 256 MiB and up": lambda r: large(r, "scan") and r.width == 2,
    "`affine` fold, 256 MiB and up": lambda r: large(r, "affine fold"),
    "`affine` scan, 256 MiB and up": lambda r: large(r, "affine scan"),
    "Saxpy, 256 MiB and up": lambda r: large(r, "saxpy"),
}
CPU: Groups = {
    "Every row": lambda r: True,
    "Sum scan": lambda r: r.is_a("scan") and r.op == "sum",
    "The same, from 2^26": lambda r: r.is_a("scan") and r.op == "sum" and r.n >= 1 << 26,
    "Reduce and fold, floats, up to 2^20": lambda r: (
        r.is_a("reduce", "fold") and "f" in r.type and r.n <= 1 << 20
    ),
    "Reduce and fold, integers, up to 2^20": lambda r: (
        r.is_a("reduce", "fold") and "f" not in r.type and r.n <= 1 << 20
    ),
    "Reduce, 2^28": lambda r: r.is_a("reduce") and r.n >= 1 << 28,
    "`affine` fold and scan": lambda r: r.op == "affine",
    "Saxpy, `f32` and `f64`": lambda r: r.is_a("saxpy") and r.width >= 4,
}
CPU_SHAPES: Groups = {
    "Scans in cache": lambda r: r.primitive == "scan" and "large" not in r.experiment,
    "Scans of rows": section("rows", "scan"),
    "Scans of ragged segments": section("ragged", "scan"),
    "Scans of columns": section("columns", "scan"),
    "Recurrences": section("recurrences", "scan"),
    "Sums in cache": lambda r: r.primitive == "reduce" and "large" not in r.experiment,
    "Sums of rows": section("rows", "reduce"),
    "Sums of ragged segments": section("ragged", "reduce"),
    "Sums of columns": section("columns", "reduce"),
    "Large scans of rows": section("rows_large", "scan"),
    "Large scans of ragged segments": section("ragged_large", "scan"),
    "Large scans of columns": section("columns_large", "scan"),
    "Large recurrences": section("recurrences_large", "scan"),
    "Large sums of rows": section("rows_large", "reduce"),
    "Large sums of ragged segments": section("ragged_large", "reduce"),
    "Large sums of columns": section("columns_large", "reduce"),
}
# The ratio that no row should fall below, by our backend's name.
PLATFORMS = {"cuda": (GPU, 0.98), "cpu_openmp": (CPU, 0.95)}


def load(folder: Path) -> tuple[str, list[Row]]:
    with (folder / "results.csv").open(newline="", encoding="utf-8") as stream:
        lines = list(csv.DictReader(stream))
    ours = lines[0]["backend"]
    return ours, [
        Row(
            line["experiment"],
            " ".join(filter(None, map(line.get, ("shape", "axis", "segment_length")))),
            line["primitive"],
            line["op"],
            line["type"],
            int(line["n"]),
            int(line["offset"]),
            line["timing"],
            float(line["speedup"]),
            float(line["speedup_high"]),
            float(line["percent_of_ceiling"]),
            line["baseline"],
        )
        for line in lines
        if line["backend"] == ours
    ]


def losses(rows: list[Row], floor: float) -> dict[str, Row]:
    return {
        f"{row.primitive} {row.op} {row.type}, n = {row.n} {row.lines}".rstrip()
        + f", offset {row.offset}, {row.timing}": row
        for row in sorted(rows, key=lambda row: row.speedup)
        if row.speedup_high < floor
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", type=Path, nargs="+", help="a run's folder, and any reruns'")
    loaded = [load(folder) for folder in parser.parse_args().runs]
    groups, floor = PLATFORMS[loaded[0][0]]
    runs = [rows for _, rows in loaded]
    if groups is CPU and runs[0][0].lines:
        groups = CPU_SHAPES

    print("| Case | Rows | Speed-up | Least | Of the ceiling | Least |\n" + "|---" * 6 + "|")
    for name, belongs in groups.items():
        chosen = [[row for row in rows if belongs(row)] for rows in runs]
        if all(chosen):
            means = (f"{geometric_mean(row.speedup for row in rows):.2f}" for rows in chosen)
            least = (f"{min(row.speedup for row in rows):.2f}" for rows in chosen)
            shares = (f"{geometric_mean(row.ceiling for row in rows):.0f}%" for rows in chosen)
            low_shares = (f"{min(row.ceiling for row in rows):.0f}%" for rows in chosen)
            cells = (", ".join(figures) for figures in (means, least, shares, low_shares))
            print(f"| {name} | {len(chosen[0])} | {' | '.join(cells)} |")

    print(f"\nRows whose whole interval is under {floor} in every run:")
    first, *others = (losses(rows, floor) for rows in runs)
    for case, row in first.items():
        if all(case in other for other in others):
            print(f"  {row.speedup:.2f}  {case}, against {row.baseline}")


if __name__ == "__main__":
    main()
