"""Sums by `import harness` on PyTorch's tensors, for as_backend.ini."""

import on_host

device = "cuda"
arrays = "torch"
features, supports, reduce, scan = on_host.features, on_host.supports, on_host.reduce, on_host.scan
