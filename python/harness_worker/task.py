"""What a backend's functions are told about their job."""

from __future__ import annotations

from typing import Any


def _value(field: int | str) -> int | float:
    return float.fromhex(field) if isinstance(field, str) else field


class Task:
    """docs/python.md describes each attribute. `fields` is from harness/python/task_text.c."""

    def __init__(self, fields: dict[str, Any], variant: str, params: dict[str, Any]) -> None:
        self.primitive: str = fields["primitive"]
        self.op: str = fields["op"]
        self.type: str = fields["type"]
        self.out_type: str = fields["out_type"]
        self.n: int = fields["n"]
        self.features = frozenset(fields["features"].replace(",", " ").split())
        self.inclusive = bool(fields["inclusive"])
        self.in_place = bool(fields["in_place"])
        self.has_nan = bool(fields["has_nan"])
        self.reverse = "reverse" in self.features
        self.init = _value(fields["init"])
        self.identity = _value(fields["identity"])
        self.alpha = _value(fields["alpha"])
        self.segments: int = fields["segments"]
        self.longest_segment: int = fields["longest_segment"]
        self.variant = variant
        self.params = params
        self.stream: int = fields["stream"]

        self.shape: tuple[int, ...] = (self.n,)
        if "columns" in self.features:
            self.shape = (fields["outer"], fields["length"], fields["inner"])
        elif "rows" in self.features:
            self.shape = (fields["outer"], fields["length"])
        self.axis = 0 if len(self.shape) == 1 else 1
        self.out_shape = self.shape[: self.axis] + self.shape[self.axis + 1 :]
        if self.primitive in ("scan", "saxpy"):
            self.out_shape = self.shape
        elif "ragged" in self.features:
            self.out_shape = (self.segments,)

        self.offsets: Any = None
        self.plan: Any = None
        self.synchronises = False
