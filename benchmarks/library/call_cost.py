"""What the library adds to the plugin's time for sums of f32, from C and from Python.

Usage: PYTHONPATH=build/lib/python python3 benchmarks/library/call_cost.py numpy|torch|cupy

Each time is the median, over 11 rounds, of one call among many in a row on the same arrays.
"""

import csv
import functools
import importlib
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any

import harness

KIND = sys.argv[1]
framework = importlib.import_module(KIND)
ON_DEVICE = {"device": "cuda"} if KIND == "torch" else {}
ROW_LENGTH, SEGMENT_LENGTH, ROUNDS, LEAST_BATCH_US = 1024, 32, 11, 5000  # as in from_c.c


def finished_us() -> float:
    if KIND != "numpy":
        (framework.cuda if KIND == "torch" else framework.cuda.Device()).synchronize()
    return time.perf_counter() * 1e6


def time_calls(call: Callable[[], object], calls: int = 2) -> float:
    start = finished_us()
    for _ in range(calls):
        call()
    elapsed_us = finished_us() - start
    return elapsed_us / calls if elapsed_us >= LEAST_BATCH_US else time_calls(call, 2 * calls)


def median_us(call: Callable[[], object]) -> float:
    return statistics.median(time_calls(call) for _ in range(ROUNDS))


def zeros(n: int) -> Any:
    """In memory that has been written, which that of numpy.zeros has not."""
    return 0 * framework.ones(n, dtype=framework.float32, **ON_DEVICE)


def python_us(name: str, lines: str, n: int) -> float:
    x, options = zeros(n), dict[str, Any]()
    if lines == "rows":
        x, options["axis"] = x.reshape(-1, ROW_LENGTH), 1
    if lines == "ragged":
        options["offsets"] = framework.arange(0, n + 1, SEGMENT_LENGTH, **ON_DEVICE)
    call = functools.partial(getattr(harness, name), x, **options)
    return median_us(functools.partial(call, out=call()))


def main() -> None:
    program, plugin = ("c", "cpu_openmp") if KIND == "numpy" else ("c_cuda", "cuda")
    command = [f"bin/library_from_{program}", f"lib/harness/lib{plugin}.so"]
    table = subprocess.check_output([harness.PREFIX / path for path in command], text=True)
    print(f"{'':31} {'plugin us':>10} {'C us':>10} {'ratio':>6} {'Python us':>10} {'ratio':>6}")
    for row in csv.DictReader(table.splitlines()):
        plugin_us, c_us = float(row["plugin_us"]), float(row["c_us"])
        ours_us = python_us(row["call"], row["lines"], int(row["n"]))
        print(
            f"{row['call']:14} {row['lines']:6} {row['n']:>9} {plugin_us:10.2f} {c_us:10.2f} "
            f"{c_us / plugin_us:6.3f} {ours_us:10.2f} {ours_us / plugin_us:6.3f}"
        )
    x = zeros(1000)
    ours_us = median_us(lambda: harness.inclusive_scan(x))
    rival_us = median_us(lambda: framework.cumsum(x, 0))
    print(f"1,000 elements to a new array: {ours_us:.2f} us; {KIND}.cumsum {rival_us:.2f} us")


if __name__ == "__main__":
    main()
