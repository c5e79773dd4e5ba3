"""Lends the harness's memory to a framework, by DLPack's unversioned protocol."""

from __future__ import annotations

import ctypes
from ctypes import c_char_p, c_int32, c_int64, c_size_t, c_uint8, c_uint16, c_uint64, c_void_p

CPU, CUDA = 1, 2  # DLDeviceType
_TYPE_CODES = {"i": 0, "u": 1, "f": 2, "bf": 4}  # DLDataTypeCode, by the letters of a type's name
_CAPSULE_NAME = b"dltensor"


class _ManagedTensor(ctypes.Structure):
    """DLManagedTensor with its members flattened, followed by the shape that it points to."""

    _fields_ = [
        ("data", c_void_p),
        ("device_type", c_int32),
        ("device_id", c_int32),
        ("ndim", c_int32),
        ("code", c_uint8),
        ("bits", c_uint8),
        ("lanes", c_uint16),
        ("shape", c_void_p),
        ("strides", c_void_p),  # NULL for C order
        ("byte_offset", c_uint64),
        ("manager_ctx", c_void_p),
        ("deleter", c_void_p),
        ("dimensions", c_int64 * 4),
    ]


_libc = ctypes.CDLL(None)
_calloc = ctypes.CFUNCTYPE(c_void_p, c_size_t, c_size_t)(("calloc", _libc))
_new_capsule = ctypes.PYFUNCTYPE(ctypes.py_object, c_void_p, c_char_p, c_void_p)(
    ("PyCapsule_New", ctypes.pythonapi)
)


class Memory:
    """An array in C order, for a framework's `from_dlpack`."""

    def __init__(
        self, address: int, shape: tuple[int, ...], element: str, device: tuple[int, int]
    ) -> None:
        self.address, self.shape, self.element, self.device = address, shape, element, device

    def __dlpack_device__(self) -> tuple[int, int]:
        return self.device

    def __dlpack__(self, **options: object) -> object:
        # The framework frees the description, from whichever thread drops its last view.
        block = _calloc(1, ctypes.sizeof(_ManagedTensor))
        tensor = _ManagedTensor.from_address(block)
        tensor.deleter = ctypes.cast(_libc.free, c_void_p)
        tensor.data = self.address
        tensor.device_type, tensor.device_id = self.device
        letters = self.element.rstrip("0123456789")
        tensor.code, tensor.bits = _TYPE_CODES[letters], int(self.element[len(letters) :])
        tensor.lanes = 1
        tensor.ndim = len(self.shape)
        tensor.dimensions[: len(self.shape)] = self.shape
        tensor.shape = block + _ManagedTensor.dimensions.offset
        return _new_capsule(block, _CAPSULE_NAME, None)
