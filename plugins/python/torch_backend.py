"""PyTorch on a GPU, eager and compiled."""

import torch_calls

device = "cuda"
arrays = "torch"
features, variants = torch_calls.features, torch_calls.variants
supports, prepare = torch_calls.supports, torch_calls.prepare
reduce = scan = fold = saxpy = torch_calls.call
