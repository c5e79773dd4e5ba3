#!/usr/bin/env bash
# Rows from code that was compiled for an older device are flagged, and no others.
# shellcheck source=tests/e2e.sh
source "$SOURCE_DIR/tests/e2e.sh"

cat >older.ini <<INI
[saxpy]
primitive = saxpy
type = f32
size = 1000
samples = 1
warm_up = 0
backends = $1, cpu_openmp
older.device = 0, 1
INI
expect_exit 0 older.ini --out run
expect_equal "$(cells run/results.csv flags | grep -n older_ptx | cut -d: -f1)" 2
expect_text run/summary.md "compiled for an older GPU"
