"""JAX on a GPU, under jit, timed by the host's clock."""

import jax_calls

device = "cuda"
arrays = "jax"
features, supports, prepare = jax_calls.features, jax_calls.supports, jax_calls.prepare
reduce = scan = fold = saxpy = jax_calls.call
