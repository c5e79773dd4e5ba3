"""What the library adds to the plugin's time for sums of f32, from C and from Python.

Usage: PYTHONPATH=build/lib/python python3 benchmarks/library/call_cost.py numpy|torch|cupy

Each time is that of one call among many in a row, by the host's clock. The three ways of calling
take turns on the same arrays, and each ratio is the median of those of the rounds.
"""

import ctypes
import importlib
import os
import sys
import time
import timeit
from collections.abc import Callable
from statistics import median
from typing import Any

import harness
from harness._arrays import HOST, kind_of
from harness._native import Job

KIND = sys.argv[1]
ON_GPU = KIND != "numpy"
ON_DEVICE = {"device": "cuda"} if KIND == "torch" else {}
ROW_LENGTH, SEGMENT_LENGTH, ROUNDS, LEAST_BATCH_US = 1024, 32, 15, 3000

framework = importlib.import_module(KIND)
from_c = ctypes.CDLL(str(harness.PREFIX / f"benchmarks/liblibrary_from_c{'_cuda' * ON_GPU}.so"))
for function in (from_c.finished_us, from_c.time_library_us, from_c.time_plugin_us):
    function.restype = ctypes.c_double

Timer = Callable[[int], float]  # the microseconds that so many calls take, after as many untimed


def python_timer(statement: str, **names: Any) -> Timer:
    timer = timeit.Timer(
        statement, timer=from_c.finished_us, globals={"harness": harness, KIND: framework, **names}
    )
    return lambda calls: timer.repeat(2, calls)[1]


def take_turns(*timers: Timer) -> list[list[float]]:
    """For each timer, the time of one call in each round."""
    calls = 2
    while min(timers[0](calls), timers[0](calls)) < LEAST_BATCH_US:
        calls *= 2
    times: list[list[float]] = [[] for _ in timers]
    for _ in range(ROUNDS):
        for timer, own in zip(timers, times):
            time.sleep(0.002)  # until the library's threads sleep
            own.append(timer(calls) / calls)
    return times


def zeros(n: int) -> Any:
    """In memory that has been written, which that of numpy.zeros has not."""
    return 0 * framework.ones(n, dtype=framework.float32, **ON_DEVICE)


def compare(name: str, lines: str, n: int) -> None:
    x, axis, offsets, job = zeros(n), None, None, Job(n=n)
    kind = kind_of(x)
    assert kind
    if lines == "rows":
        x, axis = x.reshape(-1, ROW_LENGTH), 1
        job.shape, job.dimensions, job.axis = (ctypes.c_uint64 * 2)(*x.shape), 2, 1
    if lines == "ragged":
        offsets = framework.arange(0, n + 1, SEGMENT_LENGTH, **ON_DEVICE)
        job.offsets, job.segments = kind.address(offsets), len(offsets) - 1
    out = getattr(harness, name)(x, axis=axis, offsets=offsets)
    job.input, job.out = kind.address(x), kind.address(out)
    stream = ctypes.c_void_p(None if kind.device(x) == HOST else kind.stream(kind.device(x)))
    statement = f"harness.{name}(x, axis={axis}, offsets=offsets, out=out)"
    plugin, *others = take_turns(
        lambda calls: from_c.time_plugin_us(ctypes.byref(job), name != "reduce", calls),
        lambda calls: from_c.time_library_us(ctypes.byref(job), name != "reduce", calls, stream),
        python_timer(statement, x=x, offsets=offsets, out=out),
    )
    print(f"{name:14} {lines:6} {n:>9} {median(plugin):10.2f}", end="")
    for times in others:
        print(f" {median(times):10.2f} {median(a / b for a, b in zip(times, plugin)):6.3f}", end="")
    print(flush=True)


def main() -> None:
    plugin = harness.PREFIX / f"lib/harness/lib{'cuda' if ON_GPU else 'cpu_openmp'}.so"
    from_c.open_plugin(os.fsencode(plugin))
    if KIND == "torch":  # not the default stream, since the plugin's is not
        framework.cuda.set_stream(framework.cuda.Stream())
    if KIND == "cupy":
        framework.cuda.Stream(non_blocking=True).use()
    print(f"{'':31} {'plugin us':>10} {'C us':>10} {'ratio':>6} {'Python us':>10} {'ratio':>6}")
    for n in (1000, 1 << 22, 1 << 26):
        for name in ("reduce", "inclusive_scan"):
            for lines in ["flat"] if n % ROW_LENGTH else ["flat", "rows", "ragged"]:
                compare(name, lines, n)
    statements = ("harness.inclusive_scan(x)", f"{KIND}.cumsum(x, 0)")
    ours, rival = map(median, take_turns(*(python_timer(s, x=zeros(1000)) for s in statements)))
    print(f"1,000 elements to a new array: {ours:.2f} us; {KIND}.cumsum {rival:.2f} us")


if __name__ == "__main__":
    main()
