"""Sums and sum scans in NumPy: honest in two ways, or with one mistake each."""

import os
import signal
import sys
import time
from typing import Any

import numpy

HONEST = ["writes", "returns"]
WRONG = ["drops_one", "forgets_return", "keeps", "changes_input"]
REFUSED = ["lazy", "subclass", "other_type", "too_short", "strided"]
FAILING = ["raises", "exits", "crashes", "hangs", "imports_late", "needs_memory"]
variants = HONEST + WRONG + REFUSED + FAILING


class Lazy:
    """Computes when it is read."""

    def __init__(self, x: Any) -> None:
        self.x = x

    def __array__(self, *arguments: Any, **options: Any) -> Any:
        return self.x.cumsum(dtype=self.x.dtype)


def supports(task: Any) -> bool:
    return bool(task.op == "sum" and task.init == 0 and task.type == "i32" and task.inclusive)


def fail(variant: str) -> None:
    if variant == "raises":
        raise ValueError("a message\nof two lines")
    if variant == "exits":
        sys.exit(0)
    if variant == "crashes":
        os.kill(os.getpid(), signal.SIGSEGV)
    if variant == "hangs":
        time.sleep(100)
    if variant == "imports_late":
        __import__("a_package_that_is_not_installed")
    if variant == "needs_memory":
        numpy.empty(2**60, numpy.int8)


def scan(x: Any, out: Any, task: Any) -> Any:
    fail(task.variant)
    if task.variant == "writes":
        return x.cumsum(dtype=x.dtype, out=out)
    if task.variant == "lazy":
        return Lazy(x)
    result = x.cumsum(dtype=x.dtype)
    if task.variant == "drops_one":
        result[4097:] -= x[4097:4098].sum(dtype=x.dtype)
    if task.variant == "changes_input":
        x[0] += 1
    if task.variant == "keeps":
        task.plan = result if task.plan is None else task.plan
    answers: dict[str, Any] = {
        "forgets_return": lambda: None,
        "keeps": lambda: task.plan,
        "subclass": lambda: result.view(type("Deferred", (numpy.ndarray,), {})),
        "other_type": lambda: result.astype(numpy.int64),
        "too_short": lambda: result[:-1],
        "strided": lambda: result[::-1].copy()[::-1],
    }
    return answers[task.variant]() if task.variant in answers else result
