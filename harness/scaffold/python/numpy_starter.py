"""Sums and their inclusive scans, in NumPy."""

from typing import Any

import numpy

features = ["rows", "columns"]  # `x` then has more dimensions, and lines run along `task.axis`


def supports(task: Any) -> bool | str:
    if task.op != "sum" or task.init != 0 or task.type in ("f16", "bf16"):
        return "only sums from 0, and no 16-bit types"
    return task.primitive == "reduce" or task.inclusive or "only inclusive scans"


def reduce(x: Any, out: Any, task: Any) -> Any:
    return numpy.sum(x, task.axis, dtype=x.dtype)  # return a new array ...


def scan(x: Any, out: Any, task: Any) -> None:
    numpy.cumsum(x, task.axis, dtype=x.dtype, out=out)  # ... or write into `out`
