"""The hooks that the C worker calls, and the start of that worker."""

from __future__ import annotations

import ctypes
import faulthandler
import gc
import json
import math
import os
import sys
import time
import traceback
from typing import Any, Callable

from harness_worker import native
from harness_worker.backend import Backend
from harness_worker.frameworks import FRAMEWORKS, Function
from harness_worker.native import OK, Failure
from harness_worker.task import Task

_ADDRESSES = ("in", "in_b", "out", "offsets")
# A delay on the host looks like a wait for the GPU, so a function must outlast each of these.
_HOLDS_S = (0.002, 0.01, 0.05)
_LONGEST_HOLD_S = 1.0


class Server:
    def __init__(self, library: ctypes.CDLL, path: str) -> None:
        self.native, self.path = library, path
        self.is_loaded = False
        self.function: Function = lambda x, out, task: None
        self.arguments: tuple[Any, Any, Any] = (None, None, None)
        self.result: Any = None
        self.waits: dict[str, bool] = {}  # for each task that has been prepared

    def fail(self, error: BaseException) -> int:
        """Gives the harness a message and a status, and the log a traceback."""
        message, status = f"{type(error).__name__}: {error}", native.ERROR
        own = [
            frame for frame in traceback.extract_tb(error.__traceback__) if frame[0] == self.path
        ]
        if isinstance(error, Failure):
            message, status = str(error), error.status
        elif isinstance(error, ModuleNotFoundError):
            message = f"{sys.executable} has no package `{error.name or error}`"
            status = native.UNAVAILABLE
        else:
            traceback.print_exception(type(error), error, error.__traceback__)
            if isinstance(error, MemoryError) or "out of memory" in str(error).lower():
                status = native.NO_MEMORY
            elif own:
                message = f"line {own[-1].lineno}: {message}"
        if not self.is_loaded and status == native.ERROR:
            message = f"{self.path} cannot be loaded: {message}"
        self.native.python_explain(" ".join(message.split()))
        return status

    def guard(self, hook: Callable[..., int | None]) -> Callable[..., int]:
        def guarded(*arguments: Any) -> int:
            try:
                return hook(*arguments) or OK
            except BaseException as error:
                return self.fail(error)

        return guarded

    def load(self) -> int:
        self.backend = Backend(self.path)
        self.is_loaded = self.backend.declare(self.native)
        return OK if self.is_loaded else native.ERROR

    def open(self, device: int) -> None:
        from harness_worker.facts import software_facts  # slow to import, and `load` needs none

        self.arrays = FRAMEWORKS[self.backend.arrays](self.backend.device == "cuda", device)
        self.known_facts = software_facts(self.backend.packages)
        if not self.arrays.on_gpu:  # `function` is still the empty one
            self.known_facts["empty_call_us"] = f"{self.native.python_time_run_us():.3f}"
        own = self.backend.get("facts", {})
        for key, value in (own() if callable(own) else own).items():
            self.known_facts.setdefault(str(key), str(value))
        gc.freeze()  # a collection that walks a framework's objects takes a tenth of a second

    def facts(self) -> None:
        for key, value in self.known_facts.items():
            self.native.python_add_fact(key, value)

    def make_task(self, fields: dict[str, Any]) -> Task:
        numbers = zip(self.backend.params.items(), fields["params"])
        params = {name: param.from_number(number) for (name, param), number in numbers}
        return Task(fields, list(self.backend.variants)[fields["variant"]], params)

    def supports(self, text: bytes) -> None:
        task = self.make_task(json.loads(text))
        self.arrays.dtype(task.type)
        answer = self.backend.get("supports", lambda task: True)(task)
        if isinstance(answer, str) or not answer:
            raise Failure(answer or f"`supports` returned {answer!r}", native.UNSUPPORTED)

    def make_views(self, task: Task, fields: dict[str, Any]) -> None:
        view = self.arrays.view
        if "split" in task.features:
            x: Any = tuple(view(fields[name], task.shape, task.type) for name in ("in", "in_b"))
        else:
            x = view(fields["in"], task.shape + (2,) * (task.op == "affine"), task.type)
        out = x if task.in_place else view(fields["out"], task.out_shape, task.out_type)
        if "ragged" in task.features:
            task.offsets = view(fields["offsets"], (task.segments + 1,), "i64")
        self.arguments = (x, out, task)
        self.out_dtype, self.out_size = self.arrays.dtype(task.out_type), math.prod(task.out_shape)

    def prepare(self, text: bytes) -> int:
        fields = json.loads(text)
        task = self.make_task(fields)
        self.arrays.begin(task)
        status = native.ERROR
        try:
            self.make_views(task, fields)
            addresses = [fields.pop(name) for name in _ADDRESSES]
            function = self.backend.get(task.primitive)
            self.function = self.arrays.adapt(function, task.offsets, addresses)
            if own_prepare := self.backend.get("prepare"):
                own_prepare(task)
            for index, (name, param) in enumerate(self.backend.params.items()):
                self.native.python_set_param(index, param.to_number(task.params[name]))
            del fields["stream"]
            status = self.make_first_calls(repr(fields), task)
        finally:
            if status != OK:  # no `finish` will follow
                self.release()
        return status

    def make_first_calls(self, key: str, task: Task) -> int:
        """They compile, autotune and fill the framework's pool of memory before any clock runs."""
        if key not in self.waits or self.arrays.on_gpu or self.backend.get("prepare"):
            self.result = self.function(*self.arguments)
        if key not in self.waits:
            is_known = not self.arrays.on_gpu or self.arrays.has_own_streams or task.synchronises
            waits = ctypes.c_bool(self.arrays.on_gpu)
            if not is_known and (status := self.find_wait(waits)):
                return status
            self.waits[key] = waits.value
        if self.waits[key]:
            self.native.python_set_synchronises()
        return OK

    def find_wait(self, waits: ctypes.c_bool) -> int:
        """Finds out whether the function waits for the GPU, as `.item()` does."""
        start = time.perf_counter()
        status = self.run()
        call_s = time.perf_counter() - start
        for hold_s in _HOLDS_S:
            if status == OK and waits:
                status = self.native.python_run_waits(
                    min(hold_s + 8 * call_s, _LONGEST_HOLD_S), waits
                )
        return status

    def run(self) -> int:
        """The timed call, which is too short for `guard`."""
        try:
            self.result = None  # so that the call can have the same memory again
            x, out, task = self.arguments
            self.result = self.function(x, out, task)
            return OK
        except BaseException as error:
            return self.fail(error)

    def find_output(self) -> None:
        """Refuses whatever would leave work, even a conversion or a copy, for after the clock."""
        result, (_, out, task) = self.result, self.arguments
        if result is None or result is out:
            return
        array = self.arrays.describe(result)
        if array is None:
            return self.output_number(result, task)
        if not array.is_on_device:
            flaw = "is on another device"
        elif result.dtype != self.out_dtype:
            flaw = f"is {result.dtype}, where the output is {task.out_type}"
        elif array.size != self.out_size:
            flaw = f"has the shape {tuple(result.shape)}, where the output has {task.out_shape}"
        elif not array.is_in_c_order:
            flaw = "is a view that is not in C order; copy it, so that the copy is timed"
        else:
            self.native.python_output_array(array.address)
            return
        raise Failure(f"the array that `{task.primitive}` returned {flaw}")

    def output_number(self, result: Any, task: Task) -> None:
        number = result.item() if self.arrays.is_scalar(result) else result
        if task.out_shape == () and type(number) in (int, float) and "f" in task.out_type:
            self.native.python_output_real(number)
        elif task.out_shape == () and type(number) is int:
            self.native.python_output_integer(number)
        else:
            raise Failure(
                f"`{task.primitive}` returned a {type(result).__name__}; it must write into `out`, "
                f"or return a plain {self.backend.arrays} array that holds the finished answer"
            )

    def finish(self) -> None:
        try:
            self.backend.get("finish", lambda task: None)(self.arguments[2])
        finally:
            self.release()

    def release(self) -> None:
        if task := self.arguments[2]:
            task.plan = None  # which may refer to the task, and would then keep its memory
        self.result, self.arguments = None, (None, None, None)
        self.arrays.end()


def serve(library: str, path: str) -> int:
    faulthandler.enable()  # a crash leaves its Python stack in the log
    sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")  # or JAX takes most of the GPU
    server = Server(native.load_library(library), path)
    hooks = native.Hooks()
    for name, hook_type in native.HOOK_TYPES.items():
        hook = getattr(server, name)
        setattr(hooks, name, hook_type(hook if name == "run" else server.guard(hook)))
    gpu_library = os.path.join(os.path.dirname(library), "gpu.so")
    return int(server.native.python_serve(os.fsencode(path), os.fsencode(gpu_library), hooks))
