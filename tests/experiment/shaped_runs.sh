#!/usr/bin/env bash
# Runs with shapes: their columns, their reports, and resuming and comparing them.
# shellcheck source=tests/e2e.sh
source "$SOURCE_DIR/tests/e2e.sh"
export HARNESS_PLUGIN_PATH=$BINARY_DIR/tests/check

printf '%s\n' 0 2 2 6 >=offsets.txt
printf '%s\n' 1 2 3 4 5 6.0 >values.txt
cat >shapes.ini <<'END'
[defaults]
backends = faulty_shapes:sound
primitive = fold
samples = 3
max_time = 1ms
warm_up = 0
save = input, output
save_format = txt

[matrix]
input_file = values.txt
shape = 2x3
axis = 0, -1
timing = call, transfer

[rows]
size = 100
segment_length = 8, 50

[ragged]
primitive = scan
input_file = values.txt
segments_file = =offsets.txt
direction = reverse
type = u8
out_type = i32
init = 1000
END
expect_exit 0 shapes.ini --out run
expect_text stderr.txt "=offsets.txt: 3 segments with 6 elements, 4 in the longest"
expect_text run/results.csv ",shape,axis,segment_length,segments,direction,pairs,out_type,"
expect_equal "$(cells run/results.csv status | sort -u)" ok

# column NAME [COLUMN=VALUE]... and output [COLUMN=VALUE]... each print one line.
column() {
  cells run/results.csv "$@" | paste -sd ' '
}
output() {
  paste -sd ' ' "run/$(column output_file "$@")"
}
expect_equal "$(column axis timing=call)" "0 1"
expect_equal "$(column segments)" "3 3 2 2 12 2 3"
expect_equal "$(column n experiment=rows)" "96 100"
expect_equal "$(column bytes experiment=ragged)" $((6 + 4 * 8 + 6 * 4))
expect_equal "$(column segment_length experiment=ragged)" "'=offsets.txt"
expect_equal "$(output axis=0 timing=call)" "5 7 9"
expect_equal "$(output axis=1 timing=transfer)" "6 15"
expect_equal "$(output experiment=ragged)" "1002 1000 1015 1011 1006 1000"
expect_equal "$(paste -sd ' ' run/data/case-7-offsets.txt)" "0 2 2 6"
expect_text run/summary.md "shape 2x3"
expect_text run/summary.md "u8 to i32, reverse"

# Rows are matched as before after pandas has made 8 into 8.0.
cp -r run resaved
sed -i -E 's/,,,(8|50),([0-9]+),forward/,,,\1.0,\2.0,forward/' resaved/results.csv
expect_text resaved/results.csv ",8.0,"
"$HARNESS" compare run resaved >compared.txt || [[ $? == 3 ]] || fail "$(cat compared.txt)"
"$HARNESS" compare run run >same.txt || [[ $? == 3 ]] || fail "$(cat same.txt)"
expect_equal "$(sed 's/resaved/run/g' compared.txt | tr -s ' ')" "$(tr -s ' ' <same.txt)"

expect_exit 0 shapes.ini --out run --resume
printf '%s\n' 0 4 4 6 >=offsets.txt
expect_exit 2 shapes.ini --out run --resume
expect_text stderr.txt "have changed"

for config in rows_sweep ragged_sweep recurrences; do
  expect_exit 0 "$SOURCE_DIR/configs/$config.ini" --dry-run
done
