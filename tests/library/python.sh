#!/usr/bin/env bash
# Usage: python.sh numpy|torch_cpu|torch|cupy
# Tests `import harness` on that kind of array, or is skipped without its framework or device.
source "$SOURCE_DIR/tests/python/common.sh"
export ARRAYS=$1 PYTHONPATH=$BINARY_DIR/lib/python OMP_NUM_THREADS=4
cd "$SOURCE_DIR/tests/library" || exit
"$HARNESS_PYTHON" -c 'import under_test; import unittest; unittest.main(None)' discover
