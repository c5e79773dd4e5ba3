"""What it costs to write a backend in Python. Usage: overhead.py BUILD_FOLDER

Run it with an interpreter that has NumPy and, for the GPU's part, CuPy and PyTorch."""

import csv
import os
import statistics
import subprocess
import sys
import tempfile
import time
import timeit
from pathlib import Path

import numpy
import one_sum

HERE = Path(__file__).resolve().parent
BUILD = Path(sys.argv[1]).resolve()


def run(experiment: str) -> tuple[list[dict[str, str]], list[float]]:
    """The rows that have a time, and the seconds at which results.csv gained each row."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "run.ini").write_text(f"[run]\n{experiment}\n")
        results = Path(folder, "out/results.csv")
        process = subprocess.Popen(
            [BUILD / "bin/harness", "run.ini", "--out", "out", "--quiet"],
            cwd=folder,
            env={**os.environ, "HARNESS_PYTHON": sys.executable},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        ends_s: list[float] = []
        while process.poll() is None:
            count = results.read_text().count("\n") - 1 if results.exists() else 0
            ends_s += [time.perf_counter()] * (count - len(ends_s))
            time.sleep(0.005)
        with open(results, newline="") as file:
            rows = list(csv.DictReader(file))
    for lost in {f"{row['backend']}: {row['detail']}" for row in rows if not row["median_us"]}:
        print(lost)
    return [row for row in rows if row["median_us"]], ends_s


def host_call() -> None:
    names = {"reduce": one_sum.reduce, "x": numpy.ones(1, numpy.float32)}
    batches = timeit.repeat("reduce(x, x, None)", number=1000, repeat=200, globals=names)
    bare_us = 1e3 * statistics.median(batches)
    rows, _ = run(f"backends = {HERE}/one_sum.py\nprimitive = reduce\nsize = 1\ncache = warm")
    timed_us = float(rows[0]["median_us"])
    print(f"host call: {timed_us:.3f} us, bare {bare_us:.3f} us, more by {timed_us - bare_us:.3f}")


def warm_rows(backend: str) -> None:
    """The first row is left out, since it starts the interpreter and the framework."""
    jobs = "primitive = reduce, scan, saxpy\nscan = inclusive\nsize = 2^10..2^19 x8"
    rows, ends_s = run(f"backends = {backend}\n{jobs}")
    if not rows:
        return
    rows_s = [end - start for start, end in zip(ends_s, ends_s[1:])]
    rounds = [int(row["rounds"]) for row in rows[1:]]
    print(
        f"warm rows of {backend}: median {statistics.median(rows_s):.3f} s, "
        f"longest {max(rows_s):.3f} s; {min(rounds)} to {max(rounds)} rounds "
        f"of {1e3 * sum(rows_s) / sum(rounds):.1f} ms"
    )


def same_kernel() -> None:
    from_c = BUILD / "benchmarks/libfrom_c.so"
    if not from_c.exists():
        return
    rows, _ = run(
        f"backends = {from_c}, {HERE}/from_python.py\nprimitive = saxpy\nsize = 2^10..2^28 x64"
    )
    c_us = {row["n"]: float(row["median_us"]) for row in rows if row["backend"] == "from_c"}
    for row in rows:
        if row["backend"] == "from_python":
            print(f"n = {row['n']}: C {c_us[row['n']]:.3f} us, Python {row['median_us']} us")


if __name__ == "__main__":
    host_call()
    same_kernel()
    for name in ("numpy", "torch", "cuda"):  # the last is in C, for comparison
        warm_rows(name)
