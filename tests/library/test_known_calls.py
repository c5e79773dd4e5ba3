"""A call like an earlier one is made from C, and still notices all that has changed."""

import sys
import unittest
import weakref
from typing import Any
from unittest import mock

import numpy
from under_test import IS_TORCH, KIND, ON_GPU, expect_equal, framework, put

import harness


def learn(function: Any, *arguments: Any, **options: Any) -> None:
    for _ in range(2):  # the very first call of a kind of array is not remembered
        function(*arguments, **options)


class KnownCalls(unittest.TestCase):
    def setUp(self) -> None:
        self.values = numpy.arange(16, dtype="float32").reshape(4, 4)
        self.x, self.out = put(self.values), put(self.values)
        learn(harness.inclusive_scan, self.x, axis=1)
        learn(harness.inclusive_scan, self.x, axis=1, out=self.out)

    def test_new_arrays_and_values_need_no_check_in_python(self) -> None:
        values, offsets = self.values, put(numpy.array([0, 3, 16]))
        learn(harness.saxpy, 0, self.x, self.out)
        learn(harness.fold, (self.x, self.x), "affine", offsets=offsets)
        with mock.patch("harness._run.describe", side_effect=AssertionError):
            for init in (5, None, -2):
                got = harness.inclusive_scan(put(-values), axis=1, init=init)
                expect_equal(got, (init or 0) - values.cumsum(1))
            expect_equal(harness.saxpy(3, self.x, put(values)), 4 * values)
            pairs, offsets = (put(0 * values + 1), self.x), put(numpy.array([0, 5, 16]))
            sums = numpy.array([10, 110], "float32")
            expect_equal(harness.fold(pairs, "affine", offsets=offsets), sums)

    def test_another_layout_or_an_overlap_gives_the_right_answer(self) -> None:
        values = self.values
        for _ in range(2):
            expect_equal(harness.inclusive_scan(self.x.T, axis=1), values.T.cumsum(1))
            expect_equal(harness.inclusive_scan(self.x, axis=1, out=self.out.T), values.cumsum(1))
            both = put(numpy.concatenate([values, values[:1]]))
            expect_equal(harness.inclusive_scan(both[:4], axis=1, out=both[1:]), values.cumsum(1))

    def test_errors_are_still_raised(self) -> None:
        with self.assertRaisesRegex(TypeError, "int32"):
            harness.inclusive_scan(self.x, axis=1, out=put(self.values.astype("int32")))
        integers = put(numpy.arange(4))
        learn(harness.fold, integers, init=1)
        with self.assertRaisesRegex(ValueError, "0.5"):
            harness.fold(integers, init=0.5)
        if not ON_GPU:
            learn(harness.reduce, self.x, offsets=put(numpy.array([0, 3, 16])))
            with self.assertRaisesRegex(ValueError, "offsets"):
                harness.reduce(self.x, offsets=put(numpy.array([0, 17, 16])))
        if KIND == "numpy":
            self.out.flags.writeable = False
            with self.assertRaisesRegex(ValueError, "read-only"):
                harness.inclusive_scan(self.x, axis=1, out=self.out)

    def test_no_array_is_kept(self) -> None:
        counts = sys.getrefcount(self.x), sys.getrefcount(self.out)
        harness.inclusive_scan(self.x, axis=1, out=self.out)
        result = weakref.ref(harness.inclusive_scan(self.x, axis=1))
        self.assertIsNone(result())
        self.assertEqual((sys.getrefcount(self.x), sys.getrefcount(self.out)), counts)

    @unittest.skipUnless(IS_TORCH, "for PyTorch")
    def test_autograd_and_negated_views(self) -> None:
        loss = (framework.ones_like(self.x, requires_grad=True) * self.out).sum()
        harness.inclusive_scan(self.x, axis=1, out=self.out)
        with self.assertRaisesRegex(RuntimeError, "modified"):
            loss.backward()
        pair = framework.complex(self.x[0, 1:2], self.x[0, 2:3])
        learn(harness.reduce, pair.imag)
        self.assertEqual(harness.reduce(pair.conj().imag).item(), -2)
        with self.assertRaisesRegex(RuntimeError, "autograd"):
            harness.inclusive_scan(self.x.requires_grad_(), axis=1)
