"""Errors, overlapping arrays, threads, and what only some kinds of array have."""

import unittest
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy
from under_test import IS_TORCH, KIND, ON_GPU, expect_equal, framework, put

import harness


class Foreign:
    """An array of an unknown framework, which has only DLPack."""

    def __init__(self, array: Any) -> None:
        self.array = array

    def __dlpack__(self, **options: Any) -> Any:
        return self.array.__dlpack__(**options)

    def __dlpack_device__(self) -> Any:
        return self.array.__dlpack_device__()

    def __array_namespace__(self) -> Any:
        return self

    def from_dlpack(self, array: Any) -> "Foreign":
        return Foreign(array)


class Calls(unittest.TestCase):
    def setUp(self) -> None:
        self.values = numpy.arange(6, dtype="int32")
        self.x = put(self.values)

    def test_errors_name_their_cause(self) -> None:
        x, floats = self.x, put(numpy.zeros(6))
        calls: list[tuple[type[Exception], str, Any, dict[str, Any]]] = [
            (TypeError, "int16", put(numpy.zeros(3, "int16")), {}),
            (TypeError, "bool", put(numpy.zeros(3, "bool")), {}),
            (TypeError, "list", [1, 2], {}),
            (TypeError, "not i8", put(numpy.zeros((3, 2), "int8")), {"op": "affine"}),
            (TypeError, "int32 to float64", x, {"out_type": "f64"}),
            (TypeError, "only a sum", x, {"op": "max", "out_type": "int64"}),
            (TypeError, "float64", x, {"out": floats}),
            (TypeError, "integers", x, {"offsets": floats}),
            (TypeError, "tuple", (x, x), {}),
            (ValueError, "product", x, {"op": "product"}),
            (ValueError, "axis 1", x, {"axis": 1}),
            (ValueError, "not from both", x, {"axis": 0, "offsets": [0, 6]}),
            (ValueError, "0.5", x, {"init": 0.5}),
            (ValueError, "4294967296", x, {"init": 2**32}),
            (ValueError, "shape", x, {"out": x[:3]}),
            (ValueError, "last dimension", x, {"op": "affine"}),
            (ValueError, "same shape", (x, x[:3]), {"op": "affine"}),
        ]
        for error, text, given, options in calls:
            with self.subTest(text), self.assertRaisesRegex(error, text):
                harness.inclusive_scan(given, **options)
        with self.assertRaisesRegex(TypeError, "i32"):
            harness.saxpy(2, x, put(self.values))

    def test_bad_offsets_on_the_host_raise(self) -> None:
        for bad in ([0], [1, 6], [0, 5], [0, 7], [0, 4, 2, 6], [0, -1, 6], [0, 2**62, 6]):
            for offsets in (bad, bad if ON_GPU else put(bad)):
                with self.subTest(bad), self.assertRaisesRegex(ValueError, "offsets"):
                    harness.reduce(self.x, offsets=offsets)

    def test_out_may_overlap_the_input(self) -> None:
        values = numpy.arange(100_000)
        x = put(values)
        expect_equal(harness.inclusive_scan(x[:-1], out=x[1:]), values[:-1].cumsum())
        y = put(values.astype("float32"))
        expect_equal(harness.saxpy(2, y, y), 3 * values.astype("float32"))

    def test_threads_call_at_once(self) -> None:
        def scan(n: int) -> None:
            x = put(numpy.ones(n, "int64"))
            for _ in range(10):
                expect_equal(harness.exclusive_scan(x), numpy.arange(n))

        with ThreadPoolExecutor(4) as threads:
            list(threads.map(scan, [100, 20_000, 300_000, 300_001]))

    def test_any_array_with_dlpack_comes_back_in_its_kind(self) -> None:
        result = harness.inclusive_scan(Foreign(self.x))
        self.assertIsInstance(result, Foreign)
        expect_equal(framework.from_dlpack(result), self.values.cumsum(dtype="int32"))

    @unittest.skipUnless(KIND == "numpy", "for NumPy")
    def test_unusual_numpy_arrays(self) -> None:
        unaligned = numpy.frombuffer(b"." + self.values.tobytes(), "int32", offset=1)
        self.assertEqual(harness.reduce(unaligned), 15)
        self.assertEqual(harness.reduce(numpy.broadcast_to(self.x, (3, 6))), 45)
        with self.assertRaisesRegex(ValueError, "read-only"):
            harness.inclusive_scan(self.x, out=numpy.frombuffer(bytes(24), "int32"))
        with self.assertRaisesRegex(TypeError, ">i4"):
            harness.reduce(self.x.astype(">i4"))
        with self.assertRaisesRegex(TypeError, "mask"):
            harness.reduce(self.x.view(numpy.ma.MaskedArray))

    @unittest.skipUnless(IS_TORCH, "for PyTorch")
    def test_bfloat16_and_autograd(self) -> None:
        x = self.x.bfloat16()
        self.assertEqual(harness.inclusive_scan(x, init=0.5).tolist(), (x.cumsum(0) + 0.5).tolist())
        expect_equal(harness.reduce(x, out_type=framework.float32), numpy.float32(15))
        with self.assertRaisesRegex(RuntimeError, "autograd"):
            harness.reduce(x.requires_grad_())
        with framework.no_grad():
            self.assertEqual(harness.reduce(x, "max").item(), 5)
