#!/usr/bin/env python3
"""How often does `harness compare` give the right exit status?

Compares cpu_openmp with builds that are equal, 10% slower and 50% slower: interleaved, and as saved
runs with and without a control. All of that is done twice, the second time with one core loaded.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

# The short times let it all end in about five minutes, and make the rows noisier than by default.
EXPERIMENT = """
[gate]
primitive = reduce, scan
size      = 2^15, 2^18
max_time  = 30ms
warm_up   = 0
cpu_openmp.threads = {threads}
"""


class Trial:
    """The plugins and the experiment, in a scratch folder."""

    def __init__(self, build: Path, folder: Path, threads: str) -> None:
        self.program = build / "bin" / "harness"
        self.folder = folder
        # With no PATH there is no gnuplot, and so no time is spent on plots.
        plugin = build / "lib" / "harness" / "libcpu_openmp.so"
        self.environment = {**os.environ, "SLOWED_PLUGIN": str(plugin), "PATH": str(folder)}
        (folder / "gate.ini").write_text(EXPERIMENT.format(threads=threads), encoding="utf-8")
        for name, percent in {"old": 0, "control": 0, "equal": 0, "10": 10, "50": 50}.items():
            shutil.copy(build / "benchmarks" / f"libslowed{percent}.so", folder / f"{name}.so")
        with (folder / "equal.so").open("ab") as stream:
            stream.write(b"rebuilt")  # so that its hash does not give it away

    def harness(self, *arguments: str) -> int:
        done = subprocess.run(
            [self.program, *arguments],
            cwd=self.folder,
            env=self.environment,
            capture_output=True,
            text=True,
            check=False,
        )
        if done.returncode not in ((0, 1, 3) if arguments[0] == "compare" else (0,)):
            sys.exit(done.stdout + done.stderr)
        return done.returncode

    def save(self, build: str) -> None:
        """Saves a run as BUILD/, and as BUILD.csv, which has no hashes and so no control."""
        shutil.rmtree(self.folder / build, ignore_errors=True)
        backends = f"--set=backends=mine=./{build}.so, control=./control.so"
        self.harness("gate.ini", backends, "--quiet", "--out", build)
        lines = (self.folder / build / "results.csv").read_text(encoding="utf-8").splitlines()
        own = [line for line in lines if line.split(",")[2] != "control"]
        (self.folder / f"{build}.csv").write_text("\n".join(own) + "\n", encoding="utf-8")

    def statuses(self) -> Iterator[tuple[str, int]]:
        for build, name in (("equal", "an equal build"), ("10", "10% slower")):
            status = self.harness("compare", "--run", "gate.ini", "./old.so", f"./{build}.so")
            yield f"`--run`, {name}", status
        self.save("old")
        for build, name in (("equal", "unchanged"), ("50", "50% slower")):
            self.save(build)
            yield f"Saved runs, {name}", self.harness("compare", "old", build)
            status = self.harness("compare", "old.csv", f"{build}.csv")
            yield f"Saved runs, {name}, no control", status


def measure(trial: Trial, tries: int, title: str) -> None:
    start = time.monotonic()
    counts: defaultdict[str, Counter[int]] = defaultdict(Counter)
    for _ in range(tries):
        for name, status in trial.statuses():
            counts[name][status] += 1
    print(f"\n{title}: {time.monotonic() - start:.0f} s, load average {os.getloadavg()[0]:.1f}\n")
    print("| Comparison | Exit 0 | Exit 1 | Exit 3 |\n|---|--:|--:|--:|")
    for name, count in counts.items():
        print(f"| {name} | {count[0]} | {count[1]} | {count[3]} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"), help="the build folder")
    parser.add_argument("--tries", type=int, default=20)
    parser.add_argument("--threads", default="1", help="more take far longer under load")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        trial = Trial(options.build.resolve(), Path(name), options.threads)
        measure(trial, options.tries, "With no added load")
        with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as load:
            try:
                measure(trial, options.tries, "With one core loaded")
            finally:
                load.kill()


if __name__ == "__main__":
    main()
