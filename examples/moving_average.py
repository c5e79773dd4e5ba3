"""The exponential moving average of the numbers on standard input: moving_average.py WEIGHT"""

import sys

import numpy

import harness

weight, x = float(sys.argv[1]), numpy.array(sys.stdin.read().split(), dtype=float)
print(harness.fold((numpy.full_like(x, 1 - weight), weight * x), op="affine"))
