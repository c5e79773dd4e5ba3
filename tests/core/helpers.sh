#!/usr/bin/env bash
# A test that looks for something that must not be there fails if the file itself is missing.
# shellcheck source=tests/e2e.sh
source "$SOURCE_DIR/tests/e2e.sh"

# status_of COMMANDS runs them as a test of their own.
status_of() {
  bash -c "source \"\$SOURCE_DIR/tests/e2e.sh\"; printf 'a,b\n1,2\n' >there.csv; $1; true" >&2 &&
    echo 0 || echo $?
}

expect_equal "$(status_of 'cells there.csv a | grep 2 && fail found')" 0
expect_equal "$(status_of 'cells gone.csv a | grep 2 && fail found')" 1
expect_equal "$(status_of 'cells there.csv c | grep 2 && fail found')" 1
expect_equal "$(status_of 'expect_no_text there.csv 3')" 0
expect_equal "$(status_of 'expect_no_text there.csv 2')" 1
expect_equal "$(status_of 'expect_no_text gone.csv 3')" 1
expect_equal "$(status_of 'skip this')" 77
