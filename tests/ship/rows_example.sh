#!/usr/bin/env bash
# The lines that docs/backends.md gives for `rows` work in the starter backend.
source "$SOURCE_DIR/tests/ship/common.sh"

sed -n '/^static harness_status each_row/,/^}/p' "$SOURCE_DIR/docs/backends.md" >each_row.h
sed -E -e '/^const harness_backend \*harness_backend_v1/i #include "each_row.h"' \
  -e 's/\.(reduce|scan|fold) = \w+/.\1 = each_row/' \
  -e 's/\.supports = /.features = HARNESS_FEATURE_ROWS, &/' \
  "$SOURCE_DIR/plugins/example/backend.c" >backend.c
"$1" -O1 -Wall -Werror -shared -fPIC -I "$SOURCE_DIR/harness/include" backend.c -o rows.so
expect_exit 0 check ./rows.so --quick
expect_text stdout.txt "features tested: rows"
expect_exit 0 list ./rows.so
expect_text stdout.txt "features: rows"
