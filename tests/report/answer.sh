#!/usr/bin/env bash
# A report opens with the answer, ranks by time, and marks only what matters.
# shellcheck source=tests/report/made_up.sh
source "$SOURCE_DIR/tests/report/made_up.sh"

cp -r "$SOURCE_DIR/reports/nvidia-h200/versus_gpu" gpu
without_gnuplot 0 report gpu
expect_equal "$(head -c 72 stdout.txt)" "cuda is the fastest overall: 1.38× as fast as the best of the others (g"
expect_equal "$(tail -n 1 stdout.txt)" "Report: gpu/report.html"
(($(wc -l <stdout.txt) <= 80)) || fail "the summary is too long"
expect_no_text stdout.txt busy
expect_equal "$(sed '/<details/q' gpu/report.html | grep -c unsupported)" 1
expect_no_text gpu/report.html "<details open"

printf '%s\n' "a 1 1" "b 1 2" "a 2 1" "b 2 8" "a 3 2" "b 3 1" | made_up loses
without_gnuplot 0 report loses
expect_text loses/summary.md "a is the fastest overall: 2.00× as fast as b (geometric mean; range 0.500–8.00). It wins 2 of 3 cases."
expect_text loses/summary.md "| 3 elements | b | 2.00× |"

# Cases that a variant ran alone do not make it the fastest, and its failures are named at once.
{ seq 9 | sed 's/.*/a & 1/'; printf '%s\n' "a 10 2" "b 10 1" "a 11 1" "b 11 0 wrong"; } | made_up alone
without_gnuplot 0 report alone
expect_text alone/summary.md "b is the fastest overall: 2.00× as fast as a."
expect_text alone/summary.md "It failed in 1 case."

# Every setting has a saved speed-up of 1, over the baseline at the same parameters.
cp "$1" plugin.so
cat >sweep.ini <<'INI'
[defaults]
backends = base=./plugin.so, mine=./plugin.so
primitive = reduce
op = sum
type = i32
size = 1, 2
cache = warm
samples = 10
warm_up = 0
[swept]
pretend.cost = 35, 5
[plain]
seed = 1
INI
without_gnuplot 0 sweep.ini --out sweep
expect_text stdout.txt "The best parameters in [swept]"
expect_text sweep/summary.md "| mine cost=35 | 0/2 | 7.00 | 0.143 |"
expect_text sweep/plots/swept-reduce-sum-i32-warm-cache-speedup.gp "at equal parameters, by kernel time"
expect_text sweep/plots/swept-reduce-sum-i32-warm-cache-throughput-by-cost.gp '"Cost"'
expect_no_text sweep/summary.md "width="
expect_text sweep/tables/plain-reduce-sum-i32-warm-cache-time.tex "Elements & base & mine"

# However many sections, failures and parameters there are.
for n in $(seq 300); do printf '%s\n' "a $n 1 ok k=1" "a $n 2 ok k=2" "b $n 0 wrong - - reason$n"; done | made_up many
awk -F, -v OFS=, 'NR > 1 { $2 = "section" int($8 / 3) } 1' many/results.csv >many.csv
without_gnuplot 0 report many.csv --out long
(($(wc -l <stdout.txt) <= 80)) || fail "the summary is too long"
expect_text stdout.txt "900 rows: 600 ok, 300 wrong."

# noisy DIR gives every row the flag, and an interval of 12% on each side.
noisy() {
  made_up "$1"
  awk -F, -v OFS=, 'NR == 1 { print $0, "flags" } NR > 1 { $17 = $16 * 0.88; $18 = $16 * 1.12
    $24 = $23 * 0.8; $25 = $23 * 1.25; print $0, "noisy" }' "$1/results.csv" >noisy.csv
  mv noisy.csv "$1/results.csv"
}
printf '%s\n' "a 1 10" "b 1 11" "a 2 10" "b 2 40" | noisy busy
without_gnuplot 0 report busy
expect_text busy/summary.md '| 1 | **10.0**\~ | 11.0\~ |'
expect_text busy/summary.md "| 2 | **10.0** | 40.0 |"
expect_equal "$(grep -c "seems to have been busy" stdout.txt)" 1

# The set-up names only what ran.
printf '%s\n' "a 1 1" "b 1 0 unsupported" | made_up setup
printf '%s\n' key,value backend.{a,b}.device,GPU backend.{a,b}.compiler,nvcc backend.a.library.cublas,13 \
  >setup/environment.csv
without_gnuplot 0 report setup
expect_text setup/tables/setup.tex "The a backend was built with nvcc."
expect_no_text setup/tables/setup.tex "b backend"
