"""Remembers calls that have been checked, so that library/python/known_calls.c can repeat them.

That file reads the fields of these tuples by their positions."""

from __future__ import annotations

import ctypes
import functools
from collections.abc import Callable
from typing import Any, NamedTuple

from harness import _native
from harness._arrays import HOST, Kind
from harness._jobs import Description, pack_init

_MOST_CALLS = 1024  # of one kind of array


class KnownCall(NamedTuple):
    job: bytes
    function: int
    device: int
    find_current_device: Callable[[], int] | None  # None if it cannot be another
    find_stream: Callable[[int], int] | None  # None on the host
    make_result: Callable[[Any], Any]  # from the input
    pack_init: Callable[[Any], bytes]
    described: Description  # owns the shape that `job` points to


class KnownKind(NamedTuple):
    calls: dict[object, KnownCall]
    reader: Any  # as in library/python/array.h
    obstacles: tuple[Callable[[Any], bool], ...]  # an array that has one is left to Python
    begin_writing: Callable[[Any], None] | None


_kinds: dict[type, KnownKind] = {}


def make_run(run_unknown: Callable[..., Any]) -> Callable[..., Any]:
    """A function that makes known calls itself, and passes others on with their key first."""
    make = ctypes.PyDLL(str(_native.PREFIX / "lib/harness/python/known_calls.so"))
    make.known_calls_make_run.argtypes = [ctypes.py_object] * 4
    make.known_calls_make_run.restype = ctypes.py_object
    run: Callable[..., Any] = make.known_calls_make_run(None, tuple, _kinds, run_unknown)
    return run


def remember(
    key: object, kind: Kind, device: int, described: Description, make_result: Callable[[Any], Any]
) -> None:
    """The key is None for the first call of a kind, and for arrays that C cannot read."""
    if kind.array_class not in _kinds:
        _kinds[kind.array_class] = KnownKind({}, *kind.access_from_c())
    if key is None:
        return
    calls = _kinds[kind.array_class].calls
    if len(calls) >= _MOST_CALLS:
        calls.clear()
    calls[key] = KnownCall(
        bytes(described.job),
        ctypes.c_void_p.from_buffer(described.function).value or 0,
        device,
        kind.current_device if device != HOST and kind.device_count() > 1 else None,
        kind.stream if device != HOST else None,
        make_result,
        functools.partial(pack_init, described.out_type),
        described,
    )
