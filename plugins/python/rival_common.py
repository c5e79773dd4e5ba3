"""What the rivals in Python share.

A framework takes seconds to import. So a NAME_backend.py only declares its backend, which keeps
`harness list` quick, and its NAME_calls.py is imported when the first task is prepared."""

from __future__ import annotations

import importlib
from typing import Any, Callable

from harness_worker.task import Task

HALF_TYPES = ("f16", "bf16")
Kernel = Callable[[Any, Any], Any]  # of (x, out)


def prepare_with(module: str) -> Callable[[Task], None]:
    """A backend's `prepare`, which has that module's `make_kernel` make what `call` runs."""

    def prepare(task: Task) -> None:
        task.plan = importlib.import_module(module).make_kernel(task)

    return prepare


def call(x: Any, out: Any, task: Task) -> Any:
    return task.plan(x, out)


def part(array: Any, task: Task, start: int | None, stop: int | None, step: int = 1) -> Any:
    """A view of the same part of each line."""
    return array[(slice(None),) * task.axis + (slice(start, stop, step),)]


def accumulator(task: Task) -> str:
    """The type that the job's sums are kept in."""
    return "f32" if task.out_type in HALF_TYPES else task.out_type


def rounds_sums(task: Task) -> bool:
    """True if sums must be kept in a wider type than the output's."""
    return task.op == "sum" and task.out_type in HALF_TYPES


def is_plain_cumsum(task: Task) -> bool:
    """True if the scan is one call of cumsum, with a running sum of the output's type."""
    is_plain = task.inclusive and not task.reverse and task.init == task.identity
    return is_plain and task.op == "sum" and not rounds_sums(task)


class CompiledJobs:
    """Keeps the compiled functions of the last few jobs, which `harness check` takes in turns."""

    MOST_JOBS = 4

    def __init__(self, clear_compiler: Callable[[], None] = lambda: None) -> None:
        self.functions: dict[tuple[object, ...], Any] = {}
        self.clear_compiler = clear_compiler

    def get(self, task: Task, make: Callable[[], Any]) -> Any:
        job = (task.primitive, task.op, task.type, task.out_type, task.shape, task.out_shape)
        key = (*job, task.features, task.inclusive, repr(task.init), task.alpha)
        if key not in self.functions:
            if len(self.functions) == self.MOST_JOBS:
                self.functions.clear()
                self.clear_compiler()
            self.functions[key] = make()
        return self.functions[key]
