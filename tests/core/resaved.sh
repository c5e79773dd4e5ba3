#!/usr/bin/env bash
# A results.csv that pandas or R has saved again is compared and resumed like the original.
# shellcheck source=tests/e2e.sh
source "$SOURCE_DIR/tests/e2e.sh"

cat >runs.ini <<'INI'
[NA]
backends = cpu_openmp
primitive = fold, saxpy
op = sum, min
type = f64, i64
alpha = 3
size = 100
seed = 100000
samples = 2
cache = warm
warm_up = 1ms
INI
expect_exit 0 runs.ini --out original
rows=$(cells original/results.csv row | wc -l)

# resave STYLE rewrites standard input. No cell of this run holds a comma.
resave() {
  awk -F, -v OFS=, -v style="$1" '
    NR == 1 { for (i = 1; i <= NF; i++) numeral[i] = $i ~ /^(seed|init|alpha)$/ }
    { for (i = 1; i <= NF; i++) {
        if (style == "pandas" && numeral[i] && $i ~ /^[0-9]+$/)
          $i = length($i) > 16 ? sprintf("%.15e", $i) : $i ".0"
        if (style != "R") continue
        if ($i == "") $i = "NA"
        else if ($i == "inf") $i = "Inf"
        else if ($i == "100000") $i = "1e+05"
        else if (numeral[i] && length($i) > 15) $i = sprintf("%.15g", $i)
        else if ($i ~ /^[a-z]/) $i = "\"" $i "\""
      }
      print }'
}

for style in pandas R; do
  cp -r original $style
  resave $style <original/results.csv >$style/results.csv
  cmp -s {original,$style}/results.csv && fail "nothing was respelt"
  "$HARNESS" compare original $style >resaved.txt || true
  expect_text resaved.txt "$rows rows"
  expect_no_text resaved.txt unmatched

  sed -i '$d' $style/results.csv
  expect_exit 0 runs.ini --out $style --resume
  expect_equal "$(cells $style/results.csv row)" "$(seq "$rows")"
  expect_text stdout.txt "[NA]"
  expect_no_text $style/summary.md " NA "
done

sed -i 's/^/,/' pandas/results.csv
expect_exit 2 runs.ini --out pandas --resume
expect_text stderr.txt "without the index"
