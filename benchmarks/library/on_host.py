"""Sums by `import harness` on NumPy arrays, for as_backend.ini."""

from typing import Any

import harness

features = ["rows", "ragged"]


def supports(task: Any) -> bool:
    is_plain = task.primitive == "reduce" or (task.inclusive and task.init == 0)
    return bool(task.op == "sum" and is_plain)


def reduce(x: Any, out: Any, task: Any) -> None:
    harness.reduce(x, axis=task.axis or None, offsets=task.offsets, out=out)


def scan(x: Any, out: Any, task: Any) -> None:
    harness.inclusive_scan(x, axis=task.axis or None, offsets=task.offsets, out=out)
