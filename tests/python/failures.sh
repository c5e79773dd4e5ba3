#!/usr/bin/env bash
# Each mistake of a NumPy backend costs its own row, and `detail` says what it was.
source "$SOURCE_DIR/tests/python/common.sh"

write_sums sums.ini './host_faults.py:*'
expect_exit 1 sums.ini --out run --set timeout=3s
expect_rows run writes ok
expect_rows run returns ok
expect_rows run drops_one wrong "at index 4097"
expect_rows run forgets_return wrong "at index 0"
expect_rows run keeps wrong "an answer or output kept from an earlier call"
expect_rows run changes_input wrong "modified its input at index 0"
expect_rows run lazy error "returned a Lazy"
expect_rows run subclass error "returned a Deferred"
expect_rows run other_type error "is int64, where the output is i32"
expect_rows run too_short error "has the shape (4999,)"
expect_rows run strided error "not in C order"
expect_rows run raises error "ValueError: a message of two lines"
expect_rows run exits error SystemExit
expect_rows run crashes crashed "signal 11"
expect_rows run hangs timeout
expect_rows run imports_late skipped a_package_that_is_not_installed
expect_rows run needs_memory skipped MemoryError
expect_text run/backends.log "Traceback (most recent call last)"
expect_text run/backends.log "Fatal Python error: Segmentation fault"

expect_exit 1 check host_faults.py:drops_one --only scan,i32
expect_text stdout.txt "n = 4098"
