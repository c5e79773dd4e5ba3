"""Tuned reduce, scan, fold and saxpy for NumPy, PyTorch and CuPy arrays, on the host and on CUDA.

Results are of the input's kind, on its device, and are queued on its current stream. An array in C
order is not copied, and the GIL is released while a kernel runs. There is no autograd. Integers
keep their type and wrap, unlike NumPy's, unless `out_type` widens them.
"""

from harness._native import PREFIX
from harness._primitives import exclusive_scan, fold, inclusive_scan, reduce, saxpy

__all__ = ["PREFIX", "exclusive_scan", "fold", "inclusive_scan", "reduce", "saxpy"]
