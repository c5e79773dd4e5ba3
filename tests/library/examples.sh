#!/usr/bin/env bash
# The examples in Python print the right answers.
source "$SOURCE_DIR/tests/python/common.sh"
export LC_ALL=C PYTHONPATH=$BINARY_DIR/lib/python

example() {
  "$HARNESS_PYTHON" "$SOURCE_DIR/examples/$1.py" "${@:2}"
}

# 0 -> 4 -> 4 -> 10, which no other order gives.
expect_equal "$(example moving_average 0.5 <<<"8 4 16")" 10.0
# On a ramp the average settles (1 - w) / w behind. This one is long enough for threads.
expect_equal "$(printf '%.6f' "$(seq 100000 | example moving_average 0.25)")" 99997.000000
expect_equal "$(example discounted_returns)" "[[2.0, 2.0, 4.0, 8.0], [3.0, 2.0, 6.0, 4.0]]"
