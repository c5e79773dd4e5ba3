"""PyTorch on the host, eager and compiled."""

import torch_calls

arrays = "torch"
features, variants = torch_calls.features, torch_calls.variants
supports, prepare = torch_calls.supports, torch_calls.prepare
reduce = scan = fold = saxpy = torch_calls.call
