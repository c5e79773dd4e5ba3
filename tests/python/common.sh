# shellcheck shell=bash
# What the tests in this folder start with. They use HARNESS_PYTHON, or else a Python with NumPy.
source "$SOURCE_DIR/tests/ship/common.sh"
here=$SOURCE_DIR/tests/python
export PYTHONDONTWRITEBYTECODE=1

[[ -e $BINARY_DIR/lib/harness/python/worker.so ]] ||
  skip "Python cannot load a worker that is built with sanitizers, or for another machine"
for python in "${HARNESS_PYTHON:-python3}" /usr/bin/python3 ""; do
  [[ -n $python ]] || skip "no Python with NumPy was found (python3-numpy)"
  HARNESS_PYTHON=$("$python" -c 'import numpy, sys; print(sys.executable)' 2>/dev/null) && break
done
export HARNESS_PYTHON

# expect_rows RUN VARIANT STATUS [TEXT]: all of its rows have that status, and TEXT in `detail`.
expect_rows() {
  cells "$1/results.csv" detail "variant=$2" >details.txt
  [[ $(cells "$1/results.csv" status "variant=$2" | sort -u) == "$3" ]] ||
    fail "$2 is not $3: $(cells "$1/results.csv" status "variant=$2") $(cat details.txt)"
  ! grep -vF -- "${4:-}" details.txt || fail "a row of $2 does not say \"$4\""
}

# write_sums FILE BACKENDS writes an experiment with an inclusive scan of i32.
write_sums() {
  printf '%s\n' '[sums]' 'primitive = scan' 'scan = inclusive' 'type = i32' 'size = 5000' \
    'samples = 6' 'warm_up = 1ms' "backends = $2" >"$1"
  cp "$here"/host_faults.py "$here"/gpu_faults.py .
}
