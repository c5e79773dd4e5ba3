"""The shortest honest call on the host."""

from typing import Any


def supports(task: Any) -> bool:
    return bool(task.n == 1 and task.op == "sum")


def reduce(x: Any, out: Any, task: Any) -> Any:
    return x[0]
