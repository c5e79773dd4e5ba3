"""On a GPU: captured graphs, streams at once, and offsets that nothing has checked."""

import unittest
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy
from under_test import IS_TORCH, ON_GPU, expect_equal, framework, put

import harness

N = 3 << 20
OFFSETS = numpy.array([0, 0, 5, 70_000, N // 2, N])


def new_stream() -> Any:
    return framework.cuda.Stream() if IS_TORCH else framework.cuda.Stream(non_blocking=True)


def using(stream: Any) -> Any:
    return framework.cuda.stream(stream) if IS_TORCH else stream


def synchronize() -> None:
    (framework.cuda if IS_TORCH else framework.cuda.Device()).synchronize()


def capture(work: Callable[[], list[Any]]) -> tuple[Callable[[], None], list[Any]]:
    """A function that replays the work, and the arrays that it writes."""
    if IS_TORCH:
        graph = framework.cuda.CUDAGraph()
        with framework.cuda.graph(graph):
            results = work()
        return graph.replay, results
    with new_stream() as stream:
        stream.begin_capture()
        results = work()
        return stream.end_capture().launch, results


def each_kernel(x: Any, offsets: Any) -> list[Any]:
    """Every kernel that passes results between its blocks."""
    return [
        harness.reduce(x),
        harness.inclusive_scan(x),
        harness.inclusive_scan(x.reshape(3, -1), axis=1),
        harness.inclusive_scan(x.reshape(-1, 64), axis=0),
        harness.reduce(x, offsets=offsets),
    ]


def expect_each_kernel(results: list[Any], x: Any) -> None:
    sums = numpy.diff(numpy.concatenate([[0], x.cumsum()])[OFFSETS])
    wanted = [x.sum(), x.cumsum(), x.reshape(3, -1).cumsum(1), x.reshape(-1, 64).cumsum(0), sums]
    for number, (got, answer) in enumerate(zip(results, wanted, strict=True)):
        expect_equal(got, answer, f"kernel {number}")


def draw(seed: int) -> Any:
    return numpy.random.default_rng(seed).integers(-1000, 1000, N)


@unittest.skipUnless(ON_GPU, "for a GPU")
class Streams(unittest.TestCase):
    def test_a_graph_replays_on_new_data(self) -> None:
        x, offsets = put(draw(0)), put(OFFSETS)
        synchronize()
        replay, results = capture(lambda: each_kernel(x, offsets))
        for seed in range(3):
            x[...] = put(draw(seed))
            replay()
            expect_each_kernel(results, draw(seed))

    def test_streams_run_at_once_and_in_order(self) -> None:
        offsets = put(OFFSETS)

        def work(seed: int) -> None:
            with using(new_stream()):
                x, rounds = put(draw(seed)), 50
                for _ in range(rounds):
                    x += 1
                    results = each_kernel(x, offsets)
                expect_each_kernel(results, draw(seed) + rounds)

        synchronize()
        with ThreadPoolExecutor(2) as threads:
            list(threads.map(work, [1, 2]))

    def test_bad_offsets_write_only_within_out(self) -> None:
        generator = numpy.random.default_rng(0)
        for n, segments in [(10, 3), (100_000, 5), (100_000, 50_000), (N, 1000), (N, 400_000)]:
            x = put(numpy.ones(n, "int32"))
            rising = numpy.sort(generator.integers(0, n, segments + 1))
            wild = generator.integers(-(2**63), 2**63, segments + 1)
            shuffled = generator.permutation(rising)
            for bad in (rising[::-1], rising - n // 2, rising * 3, rising * 0, shuffled, wild):
                for call, count, options in [
                    ("reduce", segments, {}),
                    ("inclusive_scan", n, {}),
                    ("exclusive_scan", n, {"reverse": True}),
                ]:
                    padded = put(numpy.full(count + 2 * 8192, -7, "int32"))
                    getattr(harness, call)(x, offsets=put(bad), out=padded[8192:-8192], **options)
                    for margin in (padded[:8192], padded[-8192:]):
                        expect_equal(margin, numpy.full(8192, -7, "int32"), f"{call} {n} {bad}")
