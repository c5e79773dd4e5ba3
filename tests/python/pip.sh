#!/usr/bin/env bash
# Installs the last commit into a venv from a git URL, with the CMake options given, and runs the
# main job and a Python backend there. To be quick, it builds only the C, and barely optimises.
source "$SOURCE_DIR/tests/python/common.sh"
[[ -e $SOURCE_DIR/.git ]] || skip "these sources are not a git checkout"

"$HARNESS_PYTHON" -m venv venv >log.txt 2>&1 || skip "Python cannot make a venv (python3-venv)"
CMAKE_ARGS="-DHARNESS_CUDA=OFF -DCMAKE_CXX_COMPILER=NOTFOUND -DCMAKE_DISABLE_FIND_PACKAGE_OpenCL=ON
  -DCMAKE_C_FLAGS_RELEASE=-Og $*" venv/bin/pip install --no-cache-dir --disable-pip-version-check \
  "git+file://$SOURCE_DIR@$(git -C "$SOURCE_DIR" rev-parse HEAD)" numpy >log.txt 2>&1 ||
  fail "pip install:"$'\n'"$(tail -n 40 log.txt)"

unset HARNESS_PYTHON
HARNESS=$PWD/venv/bin/harness
expect_exit 0 venv/share/harness/configs/reduce_sweep.ini --set size=2^10,2^18 --set samples=5
expect_all_ok reports/reduce_sweep/latest cpu_openmp
expect_text reports/reduce_sweep/latest/results.csv "not built: it was turned off"

expect_exit 0 new-backend mine --python
expect_exit 0 mine/experiment.ini --set size=1000 --set samples=5 --set baseline=numpy --out run
expect_all_ok run mine
expect_all_ok run numpy
expect_text run/environment.csv "backend.mine.interpreter,$PWD/venv/bin/python"

expect_equal "$(venv/bin/python "$SOURCE_DIR/examples/moving_average.py" 0.5 <<<"8 4 16")" 10.0
