"""The public functions."""

from __future__ import annotations

from typing import Any, Literal, Protocol, TypeVar

from harness._run import run


class SupportsDLPack(Protocol):
    def __dlpack_device__(self) -> Any: ...


Array = TypeVar("Array", bound=SupportsDLPack)
Operator = Literal["sum", "min", "max", "affine"]


def reduce(
    x: Array,
    op: Literal["sum", "min", "max"] = "sum",
    *,
    axis: int | None = None,
    offsets: Any = None,
    out_type: Any = None,
    out: Array | None = None,
) -> Array:
    """The sum, least or greatest of each line. An empty line gives the operator's identity.

    The result lacks `axis`, or has one value for each segment; that of a flat array has no
    dimensions. The arguments are those of inclusive_scan().
    """
    result: Array = run("reduce", x, op, axis, offsets, None, False, out_type, out, None)
    return result


def fold(
    x: Array | tuple[Array, Array],
    op: Operator = "sum",
    *,
    axis: int | None = None,
    offsets: Any = None,
    init: float | None = None,
    reverse: bool = False,
    out_type: Any = None,
    out: Array | None = None,
) -> Array:
    """((init op x0) op x1) ... for each line, in that order. An empty line gives `init`.

    The result has the shape of reduce()'s. The arguments are those of inclusive_scan().
    """
    result: Array = run("fold", x, op, axis, offsets, init, reverse, out_type, out, None)
    return result


def inclusive_scan(
    x: Array | tuple[Array, Array],
    op: Operator = "sum",
    *,
    axis: int | None = None,
    offsets: Any = None,
    init: float | None = None,
    reverse: bool = False,
    out_type: Any = None,
    out: Array | None = None,
) -> Array:
    """For each element, the fold of its line up to and including it. There is no autograd.

    Args:
        x: The input. For "affine", a tuple (a, b), or an array whose last dimension holds a and b.
        op: "sum", "min", "max", or "affine", which is the recurrence s = a * s + b.
        axis: The dimension that lines run along. With None, the input and the result are flat.
        offsets: In place of `axis`, integers that rise from 0 to the number of elements. Line i
            runs from offsets[i] up to offsets[i + 1]. Those on a GPU are not checked.
        init: Where each line starts. Default: the operator's identity, or 0 for "affine".
        reverse: Reads each line backwards. Each output stays at its element's place.
        out_type: A wider type for a sum: int32 for int8 and uint8, int64 for int32, and float32 for
            float16 and bfloat16. Without it, integers keep their type and wrap, unlike NumPy's.
        out: An array to hold the result, which is then returned. It may be `x`.

    Raises:
        TypeError: There is no kernel for the type.
        ValueError: The operator is unknown, or the axis, the offsets, `init` or a shape is wrong.
    """
    result: Array = run("inclusive_scan", x, op, axis, offsets, init, reverse, out_type, out, None)
    return result


def exclusive_scan(
    x: Array | tuple[Array, Array],
    op: Operator = "sum",
    *,
    axis: int | None = None,
    offsets: Any = None,
    init: float | None = None,
    reverse: bool = False,
    out_type: Any = None,
    out: Array | None = None,
) -> Array:
    """As inclusive_scan(), but without each element itself, so each line starts with `init`."""
    result: Array = run("exclusive_scan", x, op, axis, offsets, init, reverse, out_type, out, None)
    return result


def saxpy(alpha: float, x: Array, y: Array) -> Array:
    """Adds alpha * x to y, in place, and returns y. Both have one shape and one floating type."""
    if y is None:
        raise TypeError("y must be an array, not None")
    run("saxpy", x, "sum", None, None, None, False, None, y, float(alpha))
    return y
