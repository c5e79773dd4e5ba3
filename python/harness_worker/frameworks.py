"""What differs between NumPy, PyTorch, CuPy and JAX: views, streams and returned arrays."""

from __future__ import annotations

import ctypes
import importlib
import math
from typing import Any, Callable, NamedTuple

from harness_worker import dlpack
from harness_worker.native import UNAVAILABLE, UNSUPPORTED, Failure
from harness_worker.task import Task

Function = Callable[[Any, Any, Task], Any]

# A pool keeps memory for each stream, and each round has a new one. Freeing and allocating take
# longer than a round of small calls, so a pool is emptied only once it holds this much.
MOST_POOLED_BYTES = 64 << 20


class Returned(NamedTuple):
    """An array that a function returned."""

    address: int
    size: int
    is_on_device: bool  # the backend's own
    is_in_c_order: bool


def dtype_name(element: str) -> str:
    """All four frameworks call bf16 `bfloat16`, u8 `uint8`, and so on."""
    letters = element.rstrip("0123456789")
    words = {"f": "float", "bf": "bfloat", "i": "int", "u": "uint"}
    return words[letters] + element[len(letters) :]


class Framework:
    """One value of `arrays`, opened on one device."""

    devices: tuple[str, ...] = ("cpu", "cuda")
    has_own_streams = False

    def __init__(self, on_gpu: bool, index: int) -> None:
        name = type(self).__name__.lower()
        try:
            self.module = importlib.import_module(name)
        except (ImportError, OSError) as error:  # such as a missing library of its own
            raise Failure(f"`{name}` cannot be imported: {error}", UNAVAILABLE) from None
        self.on_gpu, self.index = on_gpu, index
        self.open()

    def open(self) -> None:
        """Makes the device the current one."""

    def dtype(self, element: str) -> Any:
        """Raises Failure if the framework has no such type."""
        try:
            if element == "bf16":
                importlib.import_module("ml_dtypes")  # teaches NumPy the name
            return importlib.import_module("numpy").dtype(dtype_name(element))
        except ModuleNotFoundError:
            raise Failure("bf16 arrays need the package `ml_dtypes`", UNSUPPORTED) from None

    def begin(self, task: Task) -> None:
        """Makes the task's stream the current one."""

    def end(self) -> None:
        """Leaves the stream, which is about to be destroyed, and trims the pool of memory."""

    def view(self, address: int, shape: tuple[int, ...], element: str) -> Any:
        raise NotImplementedError

    def describe(self, array: Any) -> Returned | None:
        """None for anything but the framework's own array. A subclass could put off its work."""
        raise NotImplementedError

    def is_scalar(self, value: Any) -> bool:
        """True for the framework's own kind of number on the host."""
        return False

    def adapt(self, function: Function, offsets: Any, addresses: list[int]) -> Function:
        """The function as it has to be called."""
        return function

    def lend(self, address: int, shape: tuple[int, ...], element: str) -> dlpack.Memory:
        device = (dlpack.CUDA, self.index) if self.on_gpu else (dlpack.CPU, 0)
        return dlpack.Memory(address, shape, element, device)


class NumPy(Framework):
    devices = ("cpu",)

    def view(self, address: int, shape: tuple[int, ...], element: str) -> Any:
        dtype = self.dtype(element)
        memory = (ctypes.c_char * (math.prod(shape) * dtype.itemsize)).from_address(address)
        return self.module.ndarray(shape, dtype, memory)

    def describe(self, array: Any) -> Returned | None:
        if type(array) is not self.module.ndarray:
            return None
        return Returned(array.ctypes.data, array.size, True, array.flags.c_contiguous)

    def is_scalar(self, value: Any) -> bool:
        return isinstance(value, self.module.generic) and type(value) is value.dtype.type


class Torch(Framework):
    def open(self) -> None:
        torch = self.module
        self.device = torch.device("cuda", self.index) if self.on_gpu else torch.device("cpu")
        if self.on_gpu and not torch.cuda.is_available():
            raise Failure(f"PyTorch {torch.__version__} cannot use this GPU", UNAVAILABLE)
        if self.on_gpu:
            torch.cuda.set_device(self.device)
            self.default_stream = torch.cuda.default_stream(self.device)

    def dtype(self, element: str) -> Any:
        if not hasattr(self.module, dtype_name(element)):
            raise Failure(f"this version of PyTorch has no {element}", UNSUPPORTED)
        return getattr(self.module, dtype_name(element))

    def begin(self, task: Task) -> None:
        if self.on_gpu:
            self.module.cuda.set_stream(self.module.cuda.ExternalStream(task.stream, self.device))

    def end(self) -> None:
        if self.on_gpu:
            self.module.cuda.set_stream(self.default_stream)
            # memory_reserved() would spend ten times as long on flattening these.
            sizes = self.module.cuda.memory_stats_as_nested_dict(self.index)["reserved_bytes"]
            if sizes["all"]["current"] > MOST_POOLED_BYTES:
                self.module.cuda.empty_cache()

    def view(self, address: int, shape: tuple[int, ...], element: str) -> Any:
        return self.module.from_dlpack(self.lend(address, shape, element))

    def describe(self, array: Any) -> Returned | None:
        if type(array) is not self.module.Tensor or array.is_neg():  # a negation not yet done
            return None
        is_here = array.device == self.device
        return Returned(array.data_ptr(), array.numel(), is_here, array.is_contiguous())


class _ExternalStream(NamedTuple):
    handle: int

    def __cuda_stream__(self) -> tuple[int, int]:
        return 0, self.handle


class CuPy(Framework):
    devices = ("cuda",)

    def open(self) -> None:
        self.module.cuda.Device(self.index).use()

    def dtype(self, element: str) -> Any:
        if element == "bf16" and int(self.module.__version__.split(".")[0]) < 14:
            raise Failure("bf16 arrays need CuPy 14 or later", UNSUPPORTED)
        return super().dtype(element)

    def begin(self, task: Task) -> None:
        cuda = self.module.cuda
        if hasattr(cuda.Stream, "from_external"):
            self.stream = cuda.Stream.from_external(_ExternalStream(task.stream))
        else:
            self.stream = cuda.ExternalStream(task.stream, self.index)
        self.stream.use()

    def end(self) -> None:
        self.module.cuda.Stream.null.use()
        pool = self.module.get_default_memory_pool()
        if pool.total_bytes() > MOST_POOLED_BYTES:
            pool.free_all_blocks()

    def view(self, address: int, shape: tuple[int, ...], element: str) -> Any:
        cuda, dtype = self.module.cuda, self.dtype(element)
        memory = cuda.UnownedMemory(address, math.prod(shape) * dtype.itemsize, None, self.index)
        return self.module.ndarray(shape, dtype, cuda.MemoryPointer(memory, 0))

    def describe(self, array: Any) -> Returned | None:
        if type(array) is not self.module.ndarray:
            return None
        is_here = array.data.device_id == self.index
        return Returned(array.data.ptr, array.size, is_here, array.flags.c_contiguous)


class JAX(Framework):
    """Its arrays cannot be written, and a call returns before its result is there."""

    has_own_streams = True
    ALIGNMENT = 64  # JAX silently copies memory that has less, and would then miss new input

    def open(self) -> None:
        jax = self.module
        if not self.on_gpu:
            jax.config.update("jax_platforms", "cpu")
        try:
            self.device = jax.devices("cuda")[self.index] if self.on_gpu else jax.devices("cpu")[0]
        except RuntimeError as error:
            raise Failure(f"JAX cannot use this device: {error}", UNAVAILABLE) from None
        jax.config.update("jax_default_device", self.device)
        self.array_type = type(jax.device_put(0))
        self.wants_x64 = jax.config.jax_enable_x64

    def begin(self, task: Task) -> None:
        needs_x64 = task.out_type.endswith("64") or "ragged" in task.features
        self.module.config.update("jax_enable_x64", self.wants_x64 or needs_x64)

    def view(self, address: int, shape: tuple[int, ...], element: str) -> Any:
        if not math.prod(shape):
            return self.module.numpy.zeros(shape, self.dtype(element))
        if address % self.ALIGNMENT and self.on_gpu:
            raise Failure(f"JAX needs arrays aligned to {self.ALIGNMENT} bytes", UNSUPPORTED)
        if address % self.ALIGNMENT:
            return NumPy(False, 0).view(address, shape, element)  # for `adapt` to copy
        array = self.module.numpy.from_dlpack(self.lend(address, shape, element))
        if array.unsafe_buffer_pointer() != address:
            raise Failure("this version of JAX copies the arrays that it is lent", UNSUPPORTED)
        return array

    def describe(self, array: Any) -> Returned | None:
        if type(array) is not self.array_type:
            return None
        is_here = array.devices() == {self.device}
        return Returned(array.unsafe_buffer_pointer() if is_here else 0, array.size, is_here, True)

    def adapt(self, function: Function, offsets: Any, addresses: list[int]) -> Function:
        jax, array_type = self.module, self.array_type

        def call_and_wait(x: Any, out: Any, task: Task) -> Any:
            result = function(x, out, task)
            if result is None:
                raise Failure("JAX arrays cannot be written, so the answer must be returned")
            return result.block_until_ready() if type(result) is array_type else result

        def copy_and_call(x: Any, out: Any, task: Task) -> Any:
            x, out, task.offsets = jax.tree.map(jax.numpy.array, (x, out, offsets))
            return call_and_wait(x, out, task)

        is_aligned = all(address % self.ALIGNMENT == 0 for address in addresses)
        return call_and_wait if is_aligned else copy_and_call


FRAMEWORKS: dict[str, type[Framework]] = {"numpy": NumPy, "torch": Torch, "cupy": CuPy, "jax": JAX}
