"""Checks a call that is not yet known, finds or makes its arrays, and hands them to the library."""

from __future__ import annotations

import importlib
import operator
from ctypes import byref, c_void_p
from typing import Any

from harness import _native
from harness._arrays import HOST, KINDS, Kind, borrow, give_back, kind_of
from harness._jobs import Description, describe, pack_init, type_name
from harness._known_calls import make_run, remember

_copy_job = _native.Job.from_buffer_copy


def _in_c_order(kind: Kind, array: Any) -> tuple[Any, int]:
    """The array, or a copy that the kernels can read, and its address."""
    address = kind.address(array)
    if address is None:
        array = kind.copy(array)
        address = kind.address(array)
    return array, address or 0


def _beside(kind: Kind, device: int, array: Any, name: str) -> Any:
    """The array as one of the input's kind. It must be on the input's device."""
    if KINDS.get(type(array)) is not kind:
        array = borrow(array, kind)
    if kind.device(array) != device:
        raise ValueError(f"{name} is not on the input's device")
    return array


def _take_offsets(kind: Kind, device: int, offsets: Any, like: Any, n: int) -> Any:
    """The offsets as int64, beside the input."""
    if not hasattr(offsets, "__dlpack__"):
        offsets = importlib.import_module("numpy").asarray(offsets)
    offsets = borrow(offsets)
    own_kind, name = kind_of(offsets) or kind, type_name(offsets.dtype)
    if not name.startswith(("int", "uint")):
        raise TypeError(f"offsets must be integers, not {name}")
    if offsets.ndim != 1 or len(offsets) == 0:
        raise ValueError("offsets must have one dimension, and one more value than there are lines")
    if name != "int64":
        offsets = own_kind.copy(offsets, "int64")
    if own_kind.device(offsets) != HOST or (device == HOST and own_kind is kind):
        return _beside(kind, device, offsets, "offsets")
    offsets = importlib.import_module("numpy").ascontiguousarray(offsets)
    # Once they are on a device, the library cannot check them.
    if offsets[0] != 0 or offsets[-1] != n or (offsets[1:] < offsets[:-1]).any():
        raise ValueError(f"the offsets must rise from 0 to {n}")
    return kind.upload(offsets, like)


def _check_out(out: Any, described: Description, x: Any) -> None:
    name, found = described.out_type.name, type_name(out.dtype)
    if found != name:
        raise TypeError(f"the result is {name}, but its array is {found}")
    if out.shape != described.out_shape and not (
        described.allows_in_place and out.shape == x.shape
    ):
        raise ValueError(
            f"the result has shape {described.out_shape}, but its array has {tuple(out.shape)}"
        )


def _overlaps_input(job: _native.Job, described: Description, start: int) -> bool:
    """Whether a result at `start` would overwrite what the kernel has yet to read."""
    end, size = start + described.out_bytes, described.in_bytes
    a, b, offsets = job.input, job.in_b, job.offsets
    return bool(
        (a and a < end and start < a + size and not (a == start and described.allows_in_place))
        or (b and b < end and start < b + size)
        or (offsets and offsets < end and start < offsets + 8 * (job.segments + 1))
    )


def _run_unknown(
    key: object,
    call: str,
    given: Any,
    op: str,
    axis: int | None,
    offsets: Any,
    init: Any,
    reverse: bool,
    out_type: Any,
    out: Any,
    alpha: float | None,
) -> Any:
    x, b = given, None
    if isinstance(given, tuple):
        if len(given) != 2:
            raise ValueError(f"a tuple must hold the two arrays (a, b), not {len(given)} items")
        x, b = given
    kind = KINDS.get(type(x)) or kind_of(x)
    if kind is None:
        borrowed = borrow(x) if b is None else (borrow(x), b)
        result = run(call, borrowed, op, axis, offsets, init, reverse, out_type, out, alpha)
        return give_back(result, x) if out is None else out
    device = kind.device(x)
    on_gpu = device != HOST
    if on_gpu and device != kind.current_device():
        with kind.using_device(device):
            return run(call, given, op, axis, offsets, init, reverse, out_type, out, alpha)

    segments, given_arrays = None, (x, b, offsets, out)
    if offsets is not None:
        flat = describe(call, on_gpu, x.dtype, x.shape, b is not None, op, None, None, False, None)
        offsets = _take_offsets(kind, device, offsets, x, flat.job.n)
        segments = len(offsets) - 1
    described = describe(
        call, on_gpu, x.dtype, x.shape, b is not None, op, axis, segments, reverse, out_type
    )
    job = _copy_job(described.job)
    x, job.input = _in_c_order(kind, x)
    if b is not None:
        b = _beside(kind, device, b, "b")
        if b.shape != x.shape or b.dtype != x.dtype:
            raise ValueError("a and b must have the same shape and type")
        b, job.in_b = _in_c_order(kind, b)
    if offsets is not None:
        offsets, job.offsets = _in_c_order(kind, offsets)
    if init is not None:
        job.init = pack_init(described.out_type, init)
    if alpha is not None:
        job.alpha = alpha

    wider = described.out_type.name if job.widen else None
    make_result = kind.maker(x, described.out_shape, wider)
    if out is not None:
        result = target = _beside(kind, device, out, "the array for the result")
        _check_out(target, described, x)
        kind.begin_writing(target)
        address = kind.address(target)
        if address is None or _overlaps_input(job, described, address):
            result = kind.copy(target)
            address = kind.address(result)
    else:
        result = target = make_result(x)
        address = kind.address(result)
    job.out = address

    if on_gpu:
        status = described.function(byref(job), c_void_p(kind.stream(device)))
    else:
        status = described.function(byref(job))
    if status:
        raise _native.error(status, on_gpu)
    if result is not target:
        target[...] = result
    if all(map(operator.is_, given_arrays, (x, b, offsets, None if out is None else result))):
        remember(key, kind, device, described, make_result)
    return result if out is None else out


run = make_run(_run_unknown)
