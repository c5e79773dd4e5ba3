"""What differs between NumPy, PyTorch and CuPy arrays. A framework is imported only once needed."""

from __future__ import annotations

import importlib
import importlib.util
import sys
from collections.abc import Callable
from ctypes import addressof, c_char
from operator import attrgetter
from typing import Any

Maker = Callable[[Any], Any]
HOST = -1  # in place of a GPU's index
_DLPACK_HOST_DEVICES, _DLPACK_CUDA_DEVICES = (1, 3), (2, 13)  # each with pinned or managed memory


class Numpy:
    def __init__(self, module: Any, array_class: type) -> None:
        self.module, self.array_class = module, array_class

    def access_from_c(self) -> tuple[Any, Any, Any]:
        """The `reader`, `obstacles` and `begin_writing` of a KnownKind."""
        return getattr(self.array_class, "__dlpack__", None), (), None  # refuses read-only arrays

    def device(self, array: Any) -> int:
        return HOST

    def address(self, array: Any) -> int | None:
        """None if the kernels cannot use the array as it lies in memory."""
        try:  # the quickest way, but only for a writable array in C order that is not empty
            address = addressof(c_char.from_buffer(array))
        except (TypeError, ValueError, BufferError):
            if not array.flags.c_contiguous:
                return None
            address = array.ctypes.data
        return None if address % array.itemsize else address

    def copy(self, array: Any, type_name: str | None = None) -> Any:
        """A copy in C order."""
        return array.astype(type_name or array.dtype, order="C")

    def maker(self, like: Any, shape: tuple[int, ...], type_name: str | None) -> Maker:
        """A function that makes a new array for an input with the layout of `like`."""
        empty, dtype = self.module.empty, self.module.dtype(type_name or like.dtype)
        return lambda x: empty(shape, dtype)

    def upload(self, array: Any, like: Any) -> Any:
        """A NumPy array as one of this kind, on the device of `like`."""
        return self.module.asarray(array)

    def begin_writing(self, array: Any) -> None:
        if not array.flags.writeable:
            raise ValueError("the array for the result is read-only")

    def current_device(self) -> int:
        return HOST

    def device_count(self) -> int:
        raise NotImplementedError

    def using_device(self, device: int) -> Any:
        raise NotImplementedError

    def stream(self, device: int) -> int:
        raise NotImplementedError


class Cupy(Numpy):
    def access_from_c(self) -> tuple[Any, Any, Any]:
        # Its __dlpack__ would ask CUDA about the memory each time.
        return attrgetter("data.ptr", "data.device_id", "dtype", "shape", "strides"), (), None

    def device(self, array: Any) -> int:
        return int(array.device.id)

    def address(self, array: Any) -> int | None:
        return array.data.ptr if array.flags.c_contiguous else None

    def begin_writing(self, array: Any) -> None:
        pass

    def current_device(self) -> int:
        return int(self.module.cuda.runtime.getDevice())

    def device_count(self) -> int:
        return int(self.module.cuda.runtime.getDeviceCount())

    def using_device(self, device: int) -> Any:
        return self.module.cuda.Device(device)

    def stream(self, device: int) -> int:
        return int(self.module.cuda.get_current_stream(device).ptr)


class Torch(Numpy):
    def access_from_c(self) -> tuple[Any, Any, Any]:
        tensor = self.module.Tensor
        reader = getattr(tensor, "__dlpack_c_exchange_api__", self.module.utils.dlpack.to_dlpack)
        obstacles = (attrgetter("requires_grad"), tensor.is_neg)
        return reader, obstacles, self.module.autograd.graph.increment_version

    def device(self, array: Any) -> int:
        if array.requires_grad and self.module.is_grad_enabled():
            raise RuntimeError("harness has no autograd: detach() the tensor, or use no_grad()")
        if array.is_cuda:
            return int(array.get_device())
        if not array.is_cpu:
            raise TypeError(f"there are no kernels for the device {array.device}")
        return HOST

    def address(self, array: Any) -> int | None:
        return array.data_ptr() if array.is_contiguous() and not array.is_neg() else None

    def copy(self, array: Any, type_name: str | None = None) -> Any:
        dtype = type_name and getattr(self.module, type_name)
        return array.new_empty(array.shape, dtype=dtype).copy_(array)

    def maker(self, like: Any, shape: tuple[int, ...], type_name: str | None) -> Maker:
        empty_like: Maker = self.module.empty_like
        if shape == like.shape and not type_name:
            return empty_like
        dtype = type_name and getattr(self.module, type_name)
        return lambda x: x.new_empty(shape, dtype=dtype)

    def upload(self, array: Any, like: Any) -> Any:
        return self.module.tensor(array, device=like.device)

    def begin_writing(self, array: Any) -> None:
        # Autograd then notices if it had saved the old values for a backward pass.
        self.module.autograd.graph.increment_version(array)

    def current_device(self) -> int:
        return int(self.module.cuda.current_device())

    def device_count(self) -> int:
        return int(self.module.cuda.device_count())

    def using_device(self, device: int) -> Any:
        return self.module.cuda.device(device)

    def stream(self, device: int) -> int:
        return int(self.module.cuda.current_stream(device).cuda_stream)


Kind = Numpy
KINDS: dict[type, Kind] = {}  # of each class of array that has been seen
_CLASSES = [("numpy", "ndarray", Numpy), ("torch", "Tensor", Torch), ("cupy", "ndarray", Cupy)]


def kind_of(array: Any) -> Kind | None:
    """None for an array of another framework."""
    if type(array) in KINDS:
        return KINDS[type(array)]
    if type(array).__module__.startswith("numpy.ma"):
        raise TypeError("a masked array's mask would be ignored: pass its filled() values")
    for module_name, class_name, kind in _CLASSES:
        module = sys.modules.get(module_name)
        if module and isinstance(array, getattr(module, class_name)):
            return KINDS.setdefault(type(array), kind(module, getattr(module, class_name)))
    return None


def borrow(array: Any, kind: Kind | None = None) -> Any:
    """Any array with DLPack as one of `kind`, or else of a kind that suits its device. No copy."""
    own_kind = kind_of(array)
    if own_kind and (kind is None or type(own_kind) is type(kind)):
        return array
    if not hasattr(array, "__dlpack__"):
        raise TypeError(f"expected an array with DLPack, not {type(array).__name__}")
    if kind:
        return kind.module.from_dlpack(array)
    device_type = array.__dlpack_device__()[0]
    if device_type in _DLPACK_HOST_DEVICES:
        return importlib.import_module("numpy").from_dlpack(array)
    if device_type not in _DLPACK_CUDA_DEVICES:
        raise TypeError(f"there are no kernels for DLPack's device type {device_type}")
    module_name = "cupy" if importlib.util.find_spec("cupy") else "torch"
    return importlib.import_module(module_name).from_dlpack(array)


def give_back(result: Any, like: Any) -> Any:
    """The result in the framework of a borrowed array, if that follows the array API standard."""
    if hasattr(like, "__array_namespace__"):
        return like.__array_namespace__().from_dlpack(result)
    return result
