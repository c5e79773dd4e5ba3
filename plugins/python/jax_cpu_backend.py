"""JAX on the host, under jit."""

import jax_calls

arrays = "jax"
features, supports, prepare = jax_calls.features, jax_calls.supports, jax_calls.prepare
reduce = scan = fold = saxpy = jax_calls.call
