#!/usr/bin/env python3
"""Do the 95% intervals of speed-ups mean what they say?

Runs a backend against a copy of itself, in another process, and counts the intervals that wrongly
exclude 1. On a GPU it also counts how often a planted slowdown of 5% is found.

`stopping` instead simulates rows, and counts the medians' intervals that miss: under the rule that
the harness stops by, and under one that stops on the 95% interval itself.
"""

import argparse
import csv
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

EXPERIMENT = """
[intervals]
backends  = {backends}
primitive = reduce, scan, fold
op        = sum, max
type      = i32, f32, f64, f16
size      = 3000, 2^13, 50000, 2^17, 300000, 2^20, 1500000, 2^22, 6000000
max_time  = 0.2s
"""


def intervals(results: Path, backend: str) -> list[tuple[float, float]]:
    with results.open(newline="", encoding="utf-8") as stream:
        rows = [row for row in csv.DictReader(stream) if row["backend"] == backend]
    return [(float(row["speedup_low"]), float(row["speedup_high"])) for row in rows]


def show(what: str, hits: list[bool]) -> None:
    print(f"{what}: {sum(hits)} of {len(hits)} cases, {sum(hits) / len(hits):.1%}")


def show_stopping(build: Path) -> None:
    output = subprocess.check_output([build / "benchmarks" / "stopping"], text=True)
    print("| Stops on | Spread of rounds | Rounds | Miss | Stop early | Of those, miss |")
    print("|---|--:|--:|--:|--:|--:|")
    for line in csv.DictReader(output.splitlines()):
        count = {key: float(value) for key, value in line.items()}
        rows, early = count["rows"], count["early"]
        of_early = f"{count['early_misses']:.0f} of {early:.0f}"
        if early >= 100:
            of_early = f"{count['early_misses'] / early:.1%}"
        print(
            f"| {count['confidence']:.1%} | {count['spread']:.1%} | {count['rounds'] / rows:.0f} "
            f"| {count['misses'] / rows:.1%} | {early / rows:.0%} | {of_early} |"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("backend", choices=["cpu_openmp", "cuda", "stopping"])
    parser.add_argument("--build", type=Path, default=Path("build"), help="the build folder")
    parser.add_argument("--out", type=Path, help="keep the run in this folder")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    options = parser.parse_args()

    build = options.build.resolve()
    if options.backend == "stopping":
        show_stopping(build)
        return
    plugin = build / "lib" / "harness" / f"lib{options.backend}.so"
    on_gpu = options.backend == "cuda"
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        backends = [options.backend, f"copy={shutil.copy(plugin, scratch / 'copy.so')}"]
        if on_gpu:
            backends.append(f"slowed={build / 'benchmarks' / 'libslowed5.so'}")
        experiment = scratch / "intervals.ini"
        experiment.write_text(EXPERIMENT.format(backends=", ".join(backends)), encoding="utf-8")
        out = options.out or scratch / "run"
        subprocess.run(
            [build / "bin" / "harness", experiment, "--strict", "--quiet", "--out", out]
            + [f"--set={setting}" for setting in options.set],
            env={**os.environ, "SLOWED_PLUGIN": str(plugin)},
            stdout=subprocess.DEVNULL,
            check=True,
        )
        results = out / "results.csv"
        same = intervals(results, "copy")
        show("a copy's interval excludes 1", [low > 1 or high < 1 for low, high in same])
        if on_gpu:
            show("a 5% slowdown is found", [high < 1 for _, high in intervals(results, "slowed")])


if __name__ == "__main__":
    main()
