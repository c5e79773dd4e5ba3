"""The chunked scan of `triton`.

An array is outer x length x inner. A program takes LINES lines, or one part of each, and walks
along them a tile of CHUNK elements at a time. It carries each line's state from tile to tile."""

import triton
import triton.language as tl


@triton.jit
def add(left: tl.tensor, right: tl.tensor) -> tl.tensor:
    return left + right


@triton.jit
def minimum(left: tl.tensor, right: tl.tensor) -> tl.tensor:
    return tl.minimum(left, right, propagate_nan=tl.PropagateNan.ALL)


@triton.jit
def maximum(left: tl.tensor, right: tl.tensor) -> tl.tensor:
    return tl.maximum(left, right, propagate_nan=tl.PropagateNan.ALL)


@triton.jit
def compose(a_1: tl.tensor, b_1: tl.tensor, a_2: tl.tensor, b_2: tl.tensor) -> tl.tuple:
    return a_1 * a_2, a_2 * b_1 + b_2


@triton.jit
def combine(left: tl.tensor, right: tl.tensor, OP: tl.constexpr) -> tl.tensor:
    if OP == "min":
        result = minimum(left, right)
    elif OP == "max":
        result = maximum(left, right)
    else:
        result = add(left, right)
    return result


@triton.jit
def scan_tile(tile: tl.tensor, OP: tl.constexpr) -> tl.tensor:
    if OP == "min":
        result = tl.associative_scan(tile, 1, minimum)
    elif OP == "max":
        result = tl.associative_scan(tile, 1, maximum)
    else:
        result = tl.associative_scan(tile, 1, add)
    return result


@triton.jit
def reduce_tile(tile: tl.tensor, OP: tl.constexpr) -> tl.tensor:
    if OP == "min":
        result = tl.reduce(tile, 1, minimum)
    elif OP == "max":
        result = tl.reduce(tile, 1, maximum)
    else:
        result = tl.reduce(tile, 1, add)
    return result


@triton.jit
def last_of(tile: tl.tensor, CHUNK: tl.constexpr) -> tl.tensor:
    is_last = tl.arange(0, CHUNK)[None, :] == CHUNK - 1
    return tl.reduce(tl.where(is_last, tile, tl.zeros_like(tile)), 1, add)


def scan_parts(
    a_ptr: tl.tensor,  # read only for affine
    b_ptr: tl.tensor,
    out_a_ptr: tl.tensor,  # written only for affine's TOTALS
    out_ptr: tl.tensor,
    constants_ptr: tl.tensor,  # the identity and `init`, in the accumulator's type
    starts_ptr: tl.tensor,  # outer x parts x inner: the state before each part
    outer: tl.tensor,
    length: tl.tensor,
    inner: tl.tensor,
    part_length: tl.tensor,
    parts: tl.tensor,
    forward: tl.tensor,  # 1 or 0, like `inclusive`
    inclusive: tl.tensor,
    OP: tl.constexpr,
    STEP: tl.constexpr,  # 2 for interleaved pairs
    COLUMNS: tl.constexpr,
    TOTALS: tl.constexpr,  # write only what each part does to a state, as outer x parts x inner
    LINES: tl.constexpr,
    CHUNK: tl.constexpr,
    STAGES: tl.constexpr,
) -> None:
    program = tl.program_id(0).to(tl.int64)
    if COLUMNS:
        groups = tl.cdiv(inner, LINES)
        column = program % groups * LINES + tl.arange(0, LINES)
        part = program // groups % parts
        matrix = program // groups // parts
        is_line = column < inner
        first = matrix * length * inner + column
        slot = (matrix * parts + part) * inner + column
    else:
        part = program % parts
        row = program // parts * LINES + tl.arange(0, LINES)
        is_line = row < outer
        first = row * length
        slot = row * parts + part

    identity = tl.load(constants_ptr)
    state = tl.load(constants_ptr + tl.full([LINES], 0 if TOTALS else 1, tl.int32))
    if not TOTALS:
        if parts > 1:
            state = tl.load(starts_ptr + slot, is_line, other=0)
    factor = tl.full([LINES], 1, identity.dtype)

    begin = part * part_length
    end = tl.minimum(begin + part_length, length)
    for start in tl.range(begin, end, CHUNK, num_stages=STAGES):
        position = tl.multiple_of(start, CHUNK) + tl.arange(0, CHUNK)
        inside = is_line[:, None] & (position < length)[None, :]
        if forward == 1:
            place = position
        else:
            place = length - 1 - position
        index = first[:, None] + (place * inner if COLUMNS else place)[None, :]
        source, present = index, inside
        if inclusive != 1:  # an inclusive scan of the line shifted by one element
            source = index - (2 * forward - 1) * inner
            present = inside & (position > 0)[None, :]
        b = tl.where(present, tl.load(b_ptr + source * STEP, present).to(identity.dtype), identity)
        if OP == "affine":
            a = tl.load(a_ptr + source * STEP, present, other=1).to(identity.dtype)
            a, b = tl.associative_scan((a, b), 1, compose)
            b = a * state[:, None] + b
            state = last_of(b, CHUNK)
            if TOTALS:
                factor *= last_of(a, CHUNK)
        else:
            total = reduce_tile(b, OP)
            if not TOTALS:
                b = combine(state[:, None], scan_tile(b, OP), OP)
            state = combine(state, total, OP)
        if not TOTALS:
            tl.store(out_ptr + index, b.to(out_ptr.dtype.element_ty), inside)

    if TOTALS:
        tl.store(out_ptr + slot, state, is_line)
        if OP == "affine":
            tl.store(out_a_ptr + slot, factor, is_line)


# Triton compiles a kernel anew for each argument that is 1, or is a multiple of 16. That gives
# vector loads and spares arithmetic, but a small job that cannot have such loads gains nothing.
scan_parts_specialised = triton.jit(scan_parts, do_not_specialize=["outer"])
scan_parts_general = triton.jit(
    scan_parts,
    do_not_specialize=["a_ptr", "b_ptr", "out_ptr"]
    + ["outer", "length", "inner", "part_length", "parts", "forward", "inclusive"],
)
