"""PyTorch on the host, eager and compiled."""

import torch_backend
from rival_common import call

arrays = "torch"
features, variants = torch_backend.features, torch_backend.variants
supports, prepare = torch_backend.supports, torch_backend.prepare
reduce = scan = fold = saxpy = call
