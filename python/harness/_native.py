"""<harness/primitives.h>, through ctypes, which releases the GIL during each call."""

from __future__ import annotations

import ctypes
import functools
from ctypes import c_char_p, c_double, c_int32, c_uint64, c_void_p
from pathlib import Path
from typing import Any

# The installation: bin/, include/, lib/ and share/. pip puts it inside this package, and CMake puts
# this package in its lib/python.
_PACKAGE = Path(__file__).absolute().parent
PREFIX = _PACKAGE / "prefix" if (_PACKAGE / "prefix").is_dir() else _PACKAGE.parent.parent.parent


class Job(ctypes.Structure):
    """harness_job."""

    _fields_ = [
        ("input", c_void_p),
        ("out", c_void_p),
        ("n", c_uint64),
        ("type", c_int32),
        ("op", c_int32),
        ("shape", ctypes.POINTER(c_uint64)),
        ("dimensions", c_int32),
        ("axis", c_int32),
        ("offsets", c_void_p),
        ("segments", c_uint64),
        ("in_b", c_void_p),
        ("init", c_char_p),
        ("alpha", c_double),
        ("reverse", c_int32),
        ("widen", c_int32),
        ("trust_offsets", c_int32),
        ("reserved", c_int32 * 9),
    ]


@functools.cache
def function(name: str, on_gpu: bool) -> Any:
    """harness_NAME, or harness_cuda_NAME. It takes ctypes values, and returns an int."""
    suffix = "_cuda" if on_gpu else ""
    path = PREFIX / "lib" / f"libharness_primitives{suffix}.so"
    if on_gpu and not path.exists():
        raise RuntimeError("harness was built without CUDA: install it again with nvcc on the PATH")
    return getattr(ctypes.CDLL(str(path)), f"harness{suffix}_{name}")


def error(status: int, on_gpu: bool) -> Exception:
    """The exception for the harness_status that this thread's last call returned."""
    read_message = function("error", on_gpu)
    read_message.restype = c_char_p
    message = read_message().decode()
    if status == 1 and not message.startswith("CUDA:"):
        return ValueError(message)
    return {2: TypeError, 4: MemoryError}.get(status, RuntimeError)(message)
