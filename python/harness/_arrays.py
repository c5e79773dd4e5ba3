"""What differs between NumPy, PyTorch and CuPy arrays. A framework is imported only once needed."""

from __future__ import annotations

import importlib
import importlib.util
import sys
from ctypes import addressof, c_char
from typing import Any

HOST = -1  # in place of a GPU's index
_DLPACK_HOST_DEVICES, _DLPACK_CUDA_DEVICES = (1, 3), (2, 13)  # each with pinned or managed memory


class Numpy:
    def __init__(self, module: Any) -> None:
        self.module = module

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

    def empty(self, like: Any, shape: tuple[int, ...], type_name: str | None) -> Any:
        return self.module.empty(shape, type_name or like.dtype)

    def empty_like(self, array: Any) -> Any:
        return self.module.empty(array.shape, array.dtype)

    def upload(self, array: Any, like: Any) -> Any:
        """A NumPy array as one of this kind, on the device of `like`."""
        return self.module.asarray(array)

    def begin_writing(self, array: Any) -> None:
        if not array.flags.writeable:
            raise ValueError("the array for the result is read-only")

    def current_device(self) -> int:
        return HOST

    def using_device(self, device: int) -> Any:
        raise NotImplementedError

    def stream(self, device: int) -> int:
        raise NotImplementedError


class Cupy(Numpy):
    def device(self, array: Any) -> int:
        return int(array.device.id)

    def address(self, array: Any) -> int | None:
        return array.data.ptr if array.flags.c_contiguous else None

    def begin_writing(self, array: Any) -> None:
        pass

    def current_device(self) -> int:
        return int(self.module.cuda.runtime.getDevice())

    def using_device(self, device: int) -> Any:
        return self.module.cuda.Device(device)

    def stream(self, device: int) -> int:
        return int(self.module.cuda.get_current_stream(device).ptr)


class Torch(Numpy):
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
        return self.empty(array, array.shape, type_name).copy_(array)

    def empty(self, like: Any, shape: tuple[int, ...], type_name: str | None) -> Any:
        return like.new_empty(shape, dtype=type_name and getattr(self.module, type_name))

    def empty_like(self, array: Any) -> Any:
        return self.module.empty_like(array)

    def upload(self, array: Any, like: Any) -> Any:
        return self.module.tensor(array, device=like.device)

    def begin_writing(self, array: Any) -> None:
        # Autograd then notices if it had saved the old values for a backward pass.
        self.module.autograd.graph.increment_version(array)

    def current_device(self) -> int:
        return int(self.module._C._cuda_getDevice())  # as in stream(), the public form is slow

    def using_device(self, device: int) -> Any:
        return self.module.cuda.device(device)

    def stream(self, device: int) -> int:
        # The public current_stream() takes as long as a kernel's launch.
        return int(self.module._C._cuda_getCurrentRawStream(device))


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
            return KINDS.setdefault(type(array), kind(module))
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
