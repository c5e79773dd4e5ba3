"""Every integer task, one element at a time, from what `task` and the views say."""

from typing import Any

import numpy

features = ["rows", "columns", "ragged", "reverse", "split", "widen", "u8"]
variants = {"writes": "into `out`", "returns": "a new array"}
params = {
    "unroll": {"default": "auto", "min": 1, "max": 8, "help": "changes nothing"},
    "mode": {"default": "slow", "choices": ["fast", "slow"]},
}
STEPS = {"sum": lambda s, x: s + x, "min": min, "max": max, "affine": lambda s, x: x[0] * s + x[1]}


def facts() -> dict[str, object]:
    return {"answer": 42}


def supports(task: Any) -> bool | str:
    return "f" not in task.type or "integers only"


def prepare(task: Any) -> None:
    if task.params["unroll"] == "auto":
        task.params["unroll"] = 4
    task.plan = STEPS[task.op]


def finish(task: Any) -> None:
    print("finished in mode", task.params["mode"])


def lines_of(task: Any) -> Any:
    """For each line, where its one result belongs, and where its elements are."""
    if task.offsets is not None:
        for segment, (begin, end) in enumerate(zip(task.offsets, task.offsets[1:])):
            yield segment, [(i,) for i in range(begin, end)]
        return
    axis = task.axis
    for line in numpy.ndindex(*task.shape[:axis], *task.shape[axis + 1 :]):
        yield line, [(*line[:axis], i, *line[axis:]) for i in range(task.shape[axis])]


def scan(x: Any, out: Any, task: Any) -> Any:
    x = numpy.stack(x, -1) if isinstance(x, tuple) else x
    result = out if task.variant == "writes" else numpy.empty_like(out)
    limits = numpy.iinfo(out.dtype)
    for line, places in lines_of(task):
        state = task.init
        for place in reversed(places) if task.reverse else places:
            after = (task.plan(state, x[place].tolist()) - limits.min) % 2**limits.bits + limits.min
            if task.primitive == "scan":
                result[place] = after if task.inclusive else state
            state = after
        if task.primitive != "scan":
            result[line] = state
    return result


reduce = fold = scan
