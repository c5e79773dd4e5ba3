"""Works out, once for each kind of call, its job and the shape and type of its result."""

from __future__ import annotations

import functools
import math
import operator
import struct
from ctypes import c_uint64
from typing import Any, NamedTuple

from harness import _native


class ElementType(NamedTuple):
    code: int  # harness_type
    word: str  # as in an experiment file
    name: str  # as in NumPy and PyTorch
    size: int  # in bytes
    init_format: str  # for struct
    widened: str | None = None


_TYPES = [
    ElementType(0, "f32", "float32", 4, "f"),
    ElementType(1, "f64", "float64", 8, "d"),
    ElementType(2, "f16", "float16", 2, "f", "float32"),
    ElementType(3, "bf16", "bfloat16", 2, "f", "float32"),
    ElementType(4, "i8", "int8", 1, "b", "int32"),
    ElementType(5, "i32", "int32", 4, "i", "int64"),
    ElementType(6, "i64", "int64", 8, "q"),
    ElementType(7, "u32", "uint32", 4, "I"),
    ElementType(8, "u64", "uint64", 8, "Q"),
    ElementType(9, "u8", "uint8", 1, "B", "int32"),
]
_OPERATORS = ["sum", "min", "max", "affine"]  # in the order of harness_op


class Description(NamedTuple):
    job: _native.Job  # without its arrays and values; each call fills in a copy
    function: Any
    out_type: ElementType
    out_shape: tuple[int, ...]
    in_bytes: int  # of each input array
    out_bytes: int
    allows_in_place: bool


@functools.lru_cache(maxsize=64)
def type_name(dtype: Any) -> str:
    """The name of a dtype of any framework, or of a scalar type such as numpy.int32."""
    return str(getattr(dtype, "__name__", dtype)).removeprefix("torch.")


def _element_type(dtype: Any) -> ElementType:
    name = type_name(dtype)
    for element in _TYPES:
        if name in (element.name, element.word):
            return element
    raise TypeError(f"there is no kernel for {name}, only for {', '.join(t.name for t in _TYPES)}")


def _set_lines(
    job: _native.Job, shape: tuple[int, ...], axis: int | None, segments: int | None
) -> tuple[int, ...]:
    """Returns the shape of an array with one value for each line."""
    if segments is not None:
        if axis is not None:
            raise ValueError("lines come from axis or from offsets, not from both")
        job.segments = segments
        return (segments,)
    if axis is None:
        return ()
    axis = operator.index(axis)
    if not -len(shape) <= axis < len(shape):
        raise ValueError(f"axis {axis} is not one of {len(shape)} dimensions")
    axis %= len(shape)
    job.shape, job.dimensions, job.axis = (c_uint64 * len(shape))(*shape), len(shape), axis
    return shape[:axis] + shape[axis + 1 :]


@functools.lru_cache(maxsize=1024)
def describe(
    call: str,
    on_gpu: bool,
    dtype: Any,
    in_shape: tuple[int, ...],
    is_split: bool,
    op: str,
    axis: int | None,
    segments: int | None,
    reverse: bool,
    out_dtype: Any,
) -> Description:
    element = _element_type(dtype)
    out_type = element if out_dtype is None else _element_type(out_dtype)
    if out_type.name not in (element.name, element.widened):
        raise TypeError(f"there is no kernel from {element.name} to {out_type.name}")
    if op not in _OPERATORS:
        raise ValueError(f"there is no operator {op!r}, only {', '.join(_OPERATORS)}")
    shape = in_shape = tuple(in_shape)
    if op == "affine" and not is_split:
        if shape[-1:] != (2,):
            raise ValueError("affine takes a tuple (a, b), or an array whose last dimension is 2")
        shape = shape[:-1]
    if is_split and op != "affine":
        raise TypeError(f"{op} takes one array, not a tuple")

    n, widens = math.prod(shape), out_type != element
    job = _native.Job(n=n, type=element.code, op=_OPERATORS.index(op))
    job.reverse, job.widen = bool(reverse), widens
    out_shape = _set_lines(job, shape, axis, segments)
    scans = call.endswith("scan")
    if scans:
        out_shape = (n,) if axis is None else shape
    if call == "saxpy":
        out_shape = shape
    return Description(
        job,
        _native.function(call, on_gpu),
        out_type,
        out_shape,
        in_bytes=math.prod(in_shape) * element.size,
        out_bytes=math.prod(out_shape) * out_type.size,
        allows_in_place=scans and op != "affine" and not widens,
    )


def pack_init(element: ElementType, init: Any) -> bytes:
    """The bytes of harness_job's `init`."""
    if element.init_format in "fd":
        return struct.pack(element.init_format, init)
    try:
        if int(init) == init:
            return struct.pack("=" + element.init_format, int(init))
    except (OverflowError, ValueError, struct.error):
        pass
    raise ValueError(f"init {init!r} is not a value of {element.name}")
