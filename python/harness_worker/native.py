"""The worker's C library, as harness/python/exports.h declares it."""

from __future__ import annotations

import ctypes
from ctypes import POINTER, c_bool, c_char_p, c_double, c_int, c_int64, c_uint, c_void_p
from typing import Any

OK, ERROR, UNSUPPORTED, UNAVAILABLE, NO_MEMORY = range(5)  # harness_status
AUTO = -1


class Failure(Exception):
    """Ends a hook with a status and a message, and no traceback."""

    def __init__(self, message: str, status: int = ERROR) -> None:
        super().__init__(message)
        self.status = status


HOOK_TYPES = {
    "load": ctypes.CFUNCTYPE(c_int),
    "open": ctypes.CFUNCTYPE(c_int, c_int),
    "facts": ctypes.CFUNCTYPE(c_int),
    "supports": ctypes.CFUNCTYPE(c_int, c_char_p),
    "prepare": ctypes.CFUNCTYPE(c_int, c_char_p),
    "run": ctypes.CFUNCTYPE(c_int),
    "find_output": ctypes.CFUNCTYPE(c_int),
    "finish": ctypes.CFUNCTYPE(c_int),
}


class Hooks(ctypes.Structure):
    _fields_ = list(HOOK_TYPES.items())


class Text:
    """An argument that is a str or None in Python, and UTF-8 or NULL in C."""

    @staticmethod
    def from_param(text: str | None) -> bytes | None:
        return None if text is None else text.encode(errors="backslashreplace")


# Each function's result, and then its arguments.
_SIGNATURES: dict[str, tuple[Any, ...]] = {
    "serve": (c_int, c_char_p, c_char_p, POINTER(Hooks)),
    "explain": (None, Text),
    "declare_backend": (None, Text, c_bool),
    "declare_primitive": (None, Text),
    "declare_variant": (None, Text, Text),
    "declare_param": (None, Text, Text, c_int64, c_int64, c_int64, Text, Text),
    "declare_feature": (c_bool, Text),
    "add_fact": (None, Text, Text),
    "time_run_us": (c_double,),
    "set_param": (None, c_uint, c_int64),
    "set_synchronises": (None,),
    "run_waits": (c_int, c_double, POINTER(c_bool)),
    "output_array": (None, c_void_p),
    "output_real": (None, c_double),
    "output_integer": (None, c_int64),
}


def load_library(path: str) -> ctypes.CDLL:
    library = ctypes.CDLL(path)
    for name, (result, *arguments) in _SIGNATURES.items():
        function = getattr(library, f"python_{name}")
        function.restype, function.argtypes = result, arguments
    return library
