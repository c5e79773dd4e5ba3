#!/usr/bin/env bash
# Segment lengths and the extents of a shape are x axes, and the report finds the one that is swept.
# shellcheck source=tests/report/made_up.sh
source "$SOURCE_DIR/tests/report/made_up.sh"

cat >shapes.ini <<'INI'
[defaults]
backends = cpu_vendor:serial
primitive = reduce
samples = 2
warm_up = 0
[rows]
size = 1024
segment_length = 4, 10, 100
[columns]
shape = 2x64x8, 2x16x32, 2x4x128
axis = 1
[sizes]
size = 100, 1000
segment_length = 10, integers(0, 16)
INI
without_gnuplot 0 shapes.ini --out run
[[ $(cells run/results.csv status | sort -u) == ok ]] || skip "cpu_vendor was not built"

# expect_lines "X X..." ARGUMENT... wants those first cells, and one column of values.
expect_lines() {
  expect_exit 0 table run --out table.csv "${@:2}"
  expect_equal "$(cut -d, -f1 table.csv | paste -sd' ')" "$1"
  expect_equal "$(head -n 1 table.csv | cut -d, -f2-)" cpu_vendor:serial
}
expect_lines "Segment length 4 10 100" --x segment_length --where size=1024 --where section=rows
expect_lines "Inner 8 32 128" --x inner --where section=columns
expect_lines "Length 4 16 64" --x length --where section=columns
expect_lines "Shape 2x64x8 2x16x32 2x4x128" --x shape --where section=columns
expect_lines "Elements 100 1000" --where "segment_length=integers(0, 16)"

expect_text run/summary.md "| Segment length | cpu_vendor:serial |"
expect_text run/summary.md "cold cache, 1000 to 2^10 elements."
expect_text run/summary.md "| Length | cpu_vendor:serial |"
expect_equal "$(grep -c '^| Elements | cpu_vendor' run/summary.md)" 4
