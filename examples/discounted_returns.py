"""Discounted returns for reinforcement learning, for a batch of environments in one call.

The return at step t is reward[t] + gamma * return[t + 1], and starts afresh where an episode ends.
The same call takes PyTorch or CuPy arrays on a GPU.
"""

import numpy

import harness

gamma = 0.5
rewards = numpy.array([[1, 0, 0, 8], [2, 2, 4, 4]], dtype=numpy.float32)  # environments x steps
ends = numpy.array([[0, 0, 0, 1], [0, 1, 0, 1]], dtype=numpy.float32)

returns = harness.inclusive_scan((gamma * (1 - ends), rewards), op="affine", axis=1, reverse=True)
print(returns.tolist())
