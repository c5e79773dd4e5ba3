"""What the rivals in Python share."""

from __future__ import annotations

from typing import Any

from harness_worker.task import Task

HALF_TYPES = ("f16", "bf16")


def part(array: Any, task: Task, start: int | None, stop: int | None, step: int = 1) -> Any:
    """A view of the same part of each line."""
    return array[(slice(None),) * task.axis + (slice(start, stop, step),)]


def accumulator(task: Task) -> str:
    """The type that the job's sums are kept in."""
    return "f32" if task.out_type in HALF_TYPES else task.out_type


def rounds_sums(task: Task) -> bool:
    """True if sums must be kept in a wider type than the output's."""
    return task.op == "sum" and task.out_type in HALF_TYPES


def job_key(task: Task) -> tuple[object, ...]:
    """Equal for tasks that one compiled function serves."""
    job = (task.primitive, task.op, task.type, task.out_type, task.shape, task.out_shape)
    return (*job, task.features, task.inclusive, repr(task.init), task.alpha)
