"""Runs a backend's file, and reads what it declares."""

from __future__ import annotations

import ast
import ctypes
import importlib.util
import os
import sys
import types
from typing import Any, NamedTuple

from harness_worker.frameworks import FRAMEWORKS
from harness_worker.native import AUTO, Failure

PRIMITIVES = ("reduce", "scan", "fold", "saxpy")
_DEVICE_PARAM = {"default": 0, "help": "which GPU, numbered as CUDA numbers them"}


class Param(NamedTuple):
    """An entry of `params`, with the fields of harness_param."""

    default: int | str
    help: str = ""
    min: int = 0
    max: int = 2**63 - 1
    choices: tuple[str, ...] = ()
    variants: str | None = None

    def to_number(self, value: object) -> int:
        if value in self.choices:
            return self.choices.index(value)
        if value == "auto":
            return AUTO
        if isinstance(value, int) and not self.choices:
            return value
        raise Failure(f"a parameter is a whole number, a choice or 'auto', and not {value!r}")

    def from_number(self, number: int) -> int | str:
        if number == AUTO and self.default == "auto":
            return "auto"
        return self.choices[number] if self.choices else number


def _imported_packages(tree: ast.AST) -> set[str]:
    names: set[str] = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            names.add(node.module)
    return {name.partition(".")[0] for name in names}


class Backend:
    def __init__(self, path: str) -> None:
        # From the source, and not by `import`: cached bytecode can be older than the file.
        with open(path, "rb") as file:
            tree = ast.parse(file.read(), path)
        code = compile(tree, path, "exec", dont_inherit=True)
        self.packages = _imported_packages(tree)
        folder, file_name = os.path.split(path)
        if file_name[: -len(".py")] in self.packages:
            raise Failure("it hides the package of the same name that it imports; rename it")
        sys.path[0], sys.argv = folder, [path]  # as if it were the script
        self.module = sys.modules["harness_backend"] = types.ModuleType("harness_backend")
        self.module.__file__ = path
        exec(code, vars(self.module))

        self.device = self._choice("device", ("cpu", "cuda"))
        self.arrays = self._choice("arrays", tuple(FRAMEWORKS))
        if self.device not in FRAMEWORKS[self.arrays].devices:
            usable = [name for name, kind in FRAMEWORKS.items() if self.device in kind.devices]
            raise Failure(f"with device = {self.device!r}, `arrays` must be one of {usable}")
        if not importlib.util.find_spec(self.arrays):  # it is imported when the device opens
            raise ModuleNotFoundError(name=self.arrays)
        self.packages.add(self.arrays)
        self.features = self._names("features")
        self.variants = self._names("variants") or {"default": ""}
        self.params = self._params()
        self.primitives = [name for name in PRIMITIVES if callable(self.get(name))]
        if not self.primitives:
            raise Failure(f"it defines none of the functions {', '.join(PRIMITIVES)}")

    def get(self, name: str, default: Any = None) -> Any:
        value = getattr(self.module, name, default)
        is_functools_reduce = getattr(value, "__module__", None) == "_functools"
        return default if is_functools_reduce else value

    def _choice(self, name: str, choices: tuple[str, ...]) -> str:
        value = self.get(name, choices[0])
        if not isinstance(value, str) or value not in choices:
            raise Failure(f"`{name}` must be one of {list(choices)}, and is {value!r}")
        return value

    def _names(self, name: str) -> dict[str, str]:
        """A list of names, or a dict that gives a line of help for each."""
        value = self.get(name, [])
        is_list = isinstance(value, (list, tuple, set, dict))
        if not is_list or not all(isinstance(item, str) for item in value):
            raise Failure(f"`{name}` must be a list of strings, and is {value!r}")
        if isinstance(value, dict):
            return {key: text if isinstance(text, str) else "" for key, text in value.items()}
        return dict.fromkeys(sorted(value) if isinstance(value, set) else value, "")

    def _params(self) -> dict[str, Param]:
        given = self.get("params", {})
        if not isinstance(given, dict):
            raise Failure(f"`params` must be a dict, as in {{'block': 256}}, and is {given!r}")
        if self.device == "cuda":
            given = {"device": _DEVICE_PARAM, **given}
        params = {}
        for name, fields in given.items():
            fields = fields if isinstance(fields, dict) else {"default": fields}
            if "default" not in fields or not set(fields) <= set(Param._fields):
                raise Failure(f"parameter `{name}` needs `default`, and takes {Param._fields}")
            params[name] = Param(**fields)
        return params

    def declare(self, native: ctypes.CDLL) -> bool:
        summary = (self.module.__doc__ or "").strip().partition("\n")[0].rstrip(".")
        native.python_declare_backend(summary, self.device == "cuda")
        for name in self.primitives:
            native.python_declare_primitive(name)
        for name, text in self.variants.items():
            native.python_declare_variant(name, text)
        for name, param in self.params.items():
            default, choices = param.to_number(param.default), " ".join(param.choices) or None
            native.python_declare_param(
                name, param.help, default, param.min, param.max, choices, param.variants
            )
        return all(native.python_declare_feature(name) for name in self.features)
