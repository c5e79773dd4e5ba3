"""JAX on the host, under jit."""

import jax_backend
from rival_common import call

arrays = "jax"
features, supports, prepare = jax_backend.features, jax_backend.supports, jax_backend.prepare
reduce = scan = fold = saxpy = call
