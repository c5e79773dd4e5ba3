"""Seeded random calls agree exactly with NumPy, over shapes, axes, types, operators and strides."""

import math
import random
import unittest
from typing import Any

import numpy
from under_test import IS_TORCH, expect_equal, get, put

import harness

TYPES = ["float32", "float64", "float16", "int8", "uint8", "int32", "int64", "uint32", "uint64"]
WIDER = {"int8": "int32", "uint8": "int32", "int32": "int64", "float16": "float32"}
UFUNCS = {"sum": numpy.add, "min": numpy.minimum, "max": numpy.maximum}
EXTENTS = [0, 1, 1, 2, 3, 4, 7, 16, 33, 100, 257, 1000, 5003, 70001]


def identity(op: str, dtype: Any) -> Any:
    if op in ("sum", "affine"):
        return 0
    if dtype.kind == "f":
        return math.inf if op == "min" else -math.inf
    return numpy.iinfo(dtype).max if op == "min" else numpy.iinfo(dtype).min


def prefixes(op: str, a: Any, x: Any, init: Any) -> Any:
    """`init`, and then every inclusive prefix, along the last axis."""
    start = numpy.full((*x.shape[:-1], 1), init, x.dtype)
    s = numpy.concatenate([start, x], axis=-1)
    if op != "affine":
        return UFUNCS[op].accumulate(s, axis=-1, dtype=x.dtype)
    a = numpy.concatenate([start, a], axis=-1)
    for step in (1 << level for level in range(x.shape[-1].bit_length())):
        s[..., step:] += a[..., step:] * s[..., :-step]
        a[..., step:] = a[..., step:] * a[..., :-step]
    return s


def along_last_axis(call: str, op: str, a: Any, x: Any, init: Any, reverse: bool) -> Any:
    order = slice(None, None, -1 if reverse else 1)
    s = prefixes(op, a[..., order], x[..., order], init)
    if not call.endswith("scan"):
        return s[..., -1]
    return (s[..., 1:] if call == "inclusive_scan" else s[..., :-1])[..., order]


def expected(
    call: str, op: str, a: Any, x: Any, init: Any, reverse: bool, axis: int | None, offsets: Any
) -> Any:
    if axis is not None:
        a, x = numpy.moveaxis(a, axis, -1), numpy.moveaxis(x, axis, -1)
        result = along_last_axis(call, op, a, x, init, reverse)
        return numpy.moveaxis(result, -1, axis) if call.endswith("scan") else result
    a, x = a.ravel(), x.ravel()
    if offsets is None:
        return along_last_axis(call, op, a, x, init, reverse)
    lines = [slice(*ends) for ends in zip(offsets, offsets[1:])]
    return numpy.hstack([along_last_axis(call, op, a[at], x[at], init, reverse) for at in lines])


def draw_shape(draw: random.Random) -> tuple[int, ...]:
    while True:
        shape = tuple(draw.choices(EXTENTS, k=draw.choice([0, 1, 1, 1, 2, 2, 2, 2, 3, 3, 4])))
        if math.prod(max(extent, 1) for extent in shape) <= 300_000:
            return shape


def draw_values(draw: random.Random, shape: tuple[int, ...], dtype: Any, most: int) -> Any:
    """Any integers, or floats that are small whole numbers, so that no order of sums rounds."""
    generator = numpy.random.default_rng(draw.getrandbits(32))
    if dtype.kind == "f":
        return numpy.array(generator.integers(-most, most + 1, shape), dtype)
    limits = numpy.iinfo(dtype)
    return numpy.array(generator.integers(limits.min, limits.max, shape, dtype, endpoint=True))


def draw_view(draw: random.Random, values: Any) -> Any:
    """The values as the kind under test: in C order, or as one of several views."""
    layout = draw.choice(["plain", "plain", "shifted", "spaced", "transposed", "backwards"])
    if layout == "shifted":
        padded = numpy.concatenate([numpy.zeros(1, values.dtype), values.ravel()])
        return put(padded)[1:].reshape(values.shape)
    if layout == "spaced":
        return put(numpy.stack([numpy.zeros_like(values), values], axis=-1))[..., 1]
    if layout == "transposed" and values.ndim > 1:
        return put(values.swapaxes(0, -1)).swapaxes(0, -1)
    if layout == "backwards" and values.ndim > 0 and not IS_TORCH:
        return put(values[::-1])[::-1]
    return put(values)


def draw_lines(draw: random.Random, x: Any, options: dict[str, Any]) -> Any:
    """Sets `axis`, `offsets` or neither. Returns the offsets as a list, or None."""
    if x.ndim > 0 and draw.random() < 0.55:
        options["axis"] = draw.randrange(-x.ndim, x.ndim)
    elif draw.random() < 0.6:
        cuts = [draw.randint(0, x.size) for _ in range(draw.choice([0, 1, 5, 40]))]
        offsets = sorted([0, *cuts, *cuts[:2], x.size])
        names = ["int8", "uint16", "int32", "uint32", "int64", "uint64"]
        array = numpy.array(offsets, draw.choice([t for t in names if numpy.iinfo(t).max > x.size]))
        options["offsets"] = draw.choice([offsets, array, put(array), draw_view(draw, array)])
        return offsets
    return None


def check_one_call(seed: int) -> None:
    draw = random.Random(seed)
    call = draw.choice(["reduce", "fold", "inclusive_scan", "exclusive_scan"])
    dtype = out_type = numpy.dtype(draw.choice(TYPES))
    op = draw.choice(["sum", *UFUNCS, *["affine"] * 2 * (call != "reduce" and dtype.itemsize > 1)])
    shape = draw_shape(draw)
    a, x = draw_values(draw, shape, dtype, 1), draw_values(draw, shape, dtype, 9)
    if op in ("min", "max") and dtype.kind == "f" and x.size > 0 and draw.random() < 0.3:
        x.flat[draw.randrange(x.size)] = math.nan

    options: dict[str, Any] = {}
    offsets = draw_lines(draw, x, options)
    if op == "sum" and dtype.name in WIDER and draw.random() < 0.5:
        out_type = options["out_type"] = numpy.dtype(WIDER[dtype.name])
    init, reverse = identity(op, out_type), False
    if call != "reduce":
        reverse = options["reverse"] = draw.random() < 0.4
        if draw.random() < 0.5:
            init = options["init"] = draw_values(draw, (), out_type, 9).item()
    exact = numpy.dtype("float64") if dtype.kind == "f" else out_type
    wanted = expected(
        call, op, a.astype(exact), x.astype(exact), init, reverse, options.get("axis"), offsets
    ).astype(out_type)

    given = draw_view(draw, x)
    if op == "affine":
        interleaved = draw_view(draw, numpy.stack([a, x], axis=-1))
        given = draw.choice([(draw_view(draw, a), given), interleaved])
    if draw.random() < 0.4:
        in_place = op != "affine" and (wanted.shape, out_type) == (shape, dtype)
        options["out"] = given if in_place else draw_view(draw, numpy.ones_like(wanted))
    if options.get("out") is not given:  # the first call of a layout takes another path than later
        expect_equal(getattr(harness, call)(given, op, **options), wanted, "the first call")
        if "out" in options:
            options["out"][...] = put(numpy.ones_like(wanted))
    got = getattr(harness, call)(given, op, **options)
    assert got is options.get("out", got)
    expect_equal(got, wanted, f"{call} {op} of {dtype} {shape} with {options}")
    if op != "affine" and got is not given:
        numpy.testing.assert_array_equal(get(given), x, "the input changed")


class Properties(unittest.TestCase):
    def test_lines_agree_with_numpy(self) -> None:
        for seed in range(1500):
            with self.subTest(seed=seed):
                check_one_call(seed)

    def test_saxpy_agrees_with_numpy(self) -> None:
        for seed in range(100):
            draw = random.Random(seed)
            shape, dtype = draw_shape(draw), numpy.dtype(draw.choice(TYPES[:3]))
            x, y = draw_values(draw, shape, dtype, 9), draw_values(draw, shape, dtype, 9)
            got = harness.saxpy(-2.5, draw_view(draw, x), draw_view(draw, y))
            expect_equal(got, (-2.5 * x + y).astype(dtype), f"seed {seed}")
