#!/usr/bin/env bash
# `harness new-backend --cuda`: the project builds and loads, and on a GPU it is right.
source "$SOURCE_DIR/tests/ship/common.sh"
export CUDACXX=$1

new_backend mine --cuda
run_step 1
expect_no_text step.txt warning -i
expect_exit 0 list mine/build/libmine.so
expect_text stdout.txt "primitives: reduce saxpy"
expect_text stdout.txt "mine.device"
expect_exit 0 mine/experiment.ini --dry-run

if "$HARNESS" list cuda | grep -F "device 0:"; then
  run_step 2 --quick
  run_step 3 "--set size=1000 --set samples=5 --out beside"
  expect_all_ok beside mine
fi
