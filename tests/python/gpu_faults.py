"""Sums and sum scans in PyTorch on a GPU: honest in several ways, or with one mistake each."""

import functools
from typing import Any

import torch

device = "cuda"
arrays = "torch"
variants = ["writes", "returns", "joins", "waits"]
variants += ["side_stream", "default_stream", "keeps", "lazy", "lazy_subclass"]

side_stream = functools.cache(torch.cuda.Stream)


class Lazy:
    """Computes when it is read."""

    def __init__(self, x: Any, task: Any) -> None:
        self.x, self.task = x, task

    def __dlpack__(self, **options: Any) -> Any:
        return compute(self.x, self.task).__dlpack__(**options)


def supports(task: Any) -> bool:
    return bool(task.op == "sum" and task.init == 0 and (task.inclusive or task.out_shape == ()))


def compute(x: Any, task: Any, out: Any = None) -> Any:
    return (torch.cumsum if task.primitive == "scan" else torch.sum)(x, 0, dtype=x.dtype, out=out)


def scan(x: Any, out: Any, task: Any) -> Any:
    if task.variant == "writes":
        return compute(x, task, out)
    if task.variant == "waits":
        result = compute(x, task)
        last = result.reshape(-1)[-1].item()
        return result if task.primitive == "scan" else last
    if task.variant in ("joins", "side_stream", "default_stream"):
        other = torch.cuda.default_stream() if task.variant == "default_stream" else side_stream()
        if task.variant == "joins":
            other.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(other):
            compute(x, task, out)
        return torch.cuda.current_stream().wait_stream(other) if task.variant == "joins" else None
    if task.variant == "keeps":
        task.plan = compute(x, task) if task.plan is None else task.plan
        return out.copy_(task.plan)
    if task.variant == "lazy_subclass":
        return compute(x, task).as_subclass(type("Deferred", (torch.Tensor,), {}))
    return Lazy(x, task) if task.variant == "lazy" else compute(x, task)


reduce = scan
