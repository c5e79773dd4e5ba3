"""The functions of `jax` and `jax_cpu`. Each job is one jitted function."""

from __future__ import annotations

from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
from jax import lax
from rival_common import CompiledJobs, Kernel, accumulator, part

from harness_worker.frameworks import dtype_name
from harness_worker.task import Task

COMBINE = {"sum": jnp.add, "min": jnp.minimum, "max": jnp.maximum}
EXTREME = {"min": jnp.min, "max": jnp.max}
SCAN = {"sum": lax.cumsum, "min": lax.cummin, "max": lax.cummax}
SEGMENT = {"sum": jax.ops.segment_sum, "min": jax.ops.segment_min, "max": jax.ops.segment_max}

_jitted = CompiledJobs()


def compose(first: tuple[Any, Any], second: tuple[Any, Any]) -> tuple[Any, Any]:
    return first[0] * second[0], second[0] * first[1] + second[1]


def scan_inclusive(x: Any, init: Any, task: Task) -> Any:
    if task.op != "affine":
        return COMBINE[task.op](init, SCAN[task.op](x, task.axis, task.reverse))
    pairs = x if isinstance(x, tuple) else (x[..., 0], x[..., 1])
    a, b = lax.associative_scan(compose, pairs, task.reverse, task.axis)
    return a * init + b if task.init else b


def scan(x: Any, init: Any, task: Task) -> Any:
    scanned = scan_inclusive(x, init, task)
    if task.inclusive:
        return scanned
    first = jnp.full_like(part(scanned, task, 0, 1), init)
    if task.reverse:
        return jnp.concatenate([part(scanned, task, 1, None), first], task.axis)
    return jnp.concatenate([first, part(scanned, task, None, -1)], task.axis)


def fold(x: Any, offsets: Any, init: Any, task: Task) -> Any:
    if task.op == "affine":
        return jnp.take(scan_inclusive(x, init, task), 0 if task.reverse else -1, task.axis)
    if offsets is not None:
        index_type = jnp.int32 if max(task.n, task.segments) < 2**31 else jnp.int64
        heads = jnp.zeros(task.n, index_type).at[offsets[1:-1]].add(1, mode="drop")
        ids = lax.cumsum(heads)
        result = SEGMENT[task.op](x, ids, task.segments, indices_are_sorted=True)
    elif task.op == "sum":
        result = jnp.sum(x, task.axis, dtype=x.dtype)
    else:
        result = EXTREME[task.op](x, task.axis)
    return COMBINE[task.op](init, result)


def compute(task: Task, x: Any, out: Any, offsets: Any) -> Any:
    wide, dtype = jnp.dtype(dtype_name(accumulator(task))), dtype_name(task.out_type)
    x, init = jax.tree.map(lambda array: array.astype(wide), x), wide.type(task.init)
    if not task.n:
        return jnp.full(task.out_shape, init, dtype)
    if task.primitive == "saxpy":
        return (wide.type(task.alpha) * x + out.astype(wide)).astype(dtype)
    result = scan(x, init, task) if task.primitive == "scan" else fold(x, offsets, init, task)
    return result.astype(dtype)


def make_kernel(task: Task) -> Kernel:
    jitted = _jitted.get(task, lambda: jax.jit(partial(compute, task)))
    return lambda x, out: jitted(x, out, task.offsets)
