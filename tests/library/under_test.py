"""The kind of array that the variable ARRAYS names. Without it, importing this skips the test."""

import importlib
import os
import sys
from typing import Any

import numpy

import harness

KIND = os.environ.get("ARRAYS", "numpy")
ON_GPU = KIND in ("torch", "cupy")
IS_TORCH = KIND.startswith("torch")

try:
    framework = importlib.import_module(KIND.removesuffix("_cpu"))
    if ON_GPU and not framework.cuda.is_available():
        raise ImportError("there is no GPU")
    if ON_GPU and not (harness.PREFIX / "lib/libharness_primitives_cuda.so").exists():
        raise ImportError("this build has no CUDA")
except ImportError as reason:
    print(f"skipped: {reason}")
    sys.exit(77)


def put(array: Any) -> Any:
    """A copy of a NumPy array, as the kind under test."""
    if IS_TORCH:
        return framework.from_numpy(numpy.array(array, order="C")).to("cuda" if ON_GPU else "cpu")
    return framework.array(array, order="C")


def get(array: Any) -> Any:
    if IS_TORCH:
        return array.cpu().numpy()
    return array.get() if ON_GPU else array


def expect_equal(got: Any, wanted: Any, what: str = "") -> None:
    assert type(got) is type(put(0)), f"{what}: the result is a {type(got)}"
    got, wanted = get(got), numpy.asarray(wanted)
    assert (got.shape, got.dtype) == (wanted.shape, wanted.dtype), (what, got.shape, got.dtype)
    numpy.testing.assert_array_equal(got, wanted, err_msg=what)
