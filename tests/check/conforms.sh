#!/usr/bin/env bash
# conforms.sh BACKEND [OPTION]... passes if `harness check` does, and is skipped if the backend, or
# the instruction set that an option asks for, cannot run here.
# shellcheck source=tests/e2e.sh
source "$SOURCE_DIR/tests/e2e.sh"

status=0
"$HARNESS" check "$@" | tee stdout.txt || status=$?
if [[ $status == 1 && -s stdout.txt ]] && ! grep -qv "cannot run here" stdout.txt; then
  skip "$(head -n 1 stdout.txt)"
fi
expect_equal "$status" 0
if grep -E '^(cpu_openmp|cuda):tuned .* inexact' stdout.txt; then
  fail "a tuned variant is inexact"
fi
