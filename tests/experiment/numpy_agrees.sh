#!/usr/bin/env bash
# numpy_agrees.sh BACKEND: its saved rows, columns and segments agree with NumPy and SciPy.
# shellcheck source=tests/e2e.sh
source "$SOURCE_DIR/tests/e2e.sh"
need_device "${1%:*}"

# The system's packages are for the system's Python, which need not be the first on the path.
for python in python3 /usr/bin/python3; do
  if "$python" -c 'import numpy, scipy' 2>/dev/null; then
    "$python" "$SOURCE_DIR/tests/experiment/numpy_agrees.py" "$HARNESS" "$1"
    exit
  fi
done
skip "NumPy and SciPy are not installed"
