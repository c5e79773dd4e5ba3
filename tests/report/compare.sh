#!/usr/bin/env bash
# What `harness compare` makes of runs whose differences are known.
# shellcheck source=tests/report/made_up.sh
source "$SOURCE_DIR/tests/report/made_up.sh"

# run DIR FACTOR writes 40 rows that take FACTOR, an expression in awk of n, times 100 us.
run() {
  awk "BEGIN { srand(1); for (n = 1; n <= 40; n++) print \"cpu\", n, 100 * ($2) }" | made_up "$1"
}

run old 1
run same '1 + 0.004 * sin(n * n)'
expect_exit 0 compare old same/results.csv
expect_text stdout.txt "40 within the threshold"
expect_equal "$(tail -n 1 stdout.txt)" Unchanged.

run one 'n == 7 ? 1.2 : n == 9 ? 0.5 : 1'
expect_exit 1 compare old one
expect_text stdout.txt "1 slower, 1 faster, 38 within"
grep -qE '^7 +cpu +100 +120 +1.20 +1.19–1.21 +slower$' stdout.txt || fail "$(cat stdout.txt)"
expect_exit 0 compare old one --threshold 25%

run half 'n > 20 ? 1.1 : 1'
expect_exit 1 compare old half
expect_text stdout.txt "20 slower, 20 within"
run all 1.1
expect_exit 1 compare old all
expect_exit 0 compare all old
expect_text stdout.txt "40 faster"

# with_control DIR FACTOR CONTROL_FACTOR HASH adds a backend whose build never changes.
with_control() {
  seq 40 | awk -v own="$2" -v control="$3" '{ print "cpu", $1, 100 * own; print "ref", $1, 100 * control }' |
    made_up "$1"
  printf '%s\n' key,value "backend.cpu.hash,$4" backend.ref.hash,0x9 >"$1/environment.csv"
}
with_control idle 1 1 0x1
with_control busy 1.3 1.3 0x2
expect_exit 3 compare idle busy
expect_text stdout.txt "Cannot tell: the machine changed speed"
expect_text stdout.txt "did not change took 1.30 times as long"
with_control slower 1.5 1 0x2
expect_exit 1 compare idle slower
with_control hidden 1 0.7 0x2
expect_exit 3 compare idle hidden
with_control tenfold 10 10 0x1
expect_exit 1 compare idle tenfold

# The ceilings are no control: they are measured with cpu_openmp's own sum.
cp -r old ceilings
printf 'key,value\ndevice..read_gb_per_s,%s\n' 110 >ceilings/environment.csv
printf 'key,value\ndevice..read_gb_per_s,%s\n' 100 >all/environment.csv
expect_exit 1 compare ceilings all

# Each row is steady, but no two runs agree. A change of the whole variant still shows.
run scattered 'exp(0.2 * sin(n * n))'
expect_exit 3 compare old scattered
expect_text stdout.txt "Cannot tell: separate runs differ"
run scattered_slower '1.5 * exp(0.2 * sin(n * n))'
expect_exit 1 compare old scattered_slower

cp -r old fewer
sed -i '$d' fewer/results.csv
expect_exit 3 compare old fewer
expect_text stdout.txt "Cannot tell: some rows are in only one run"

# Values are matched, not their spellings.
for spelling in old:1,-inf all:1.0,-Inf; do
  sed "1s/\$/,seed,init/; 2,\$s/\$/,${spelling#*:}/" "${spelling%:*}/results.csv" >"${spelling%:*}.csv"
done
expect_exit 1 compare old.csv all.csv
expect_text stdout.txt "40 rows, at a threshold of 5%: 40 slower."

printf '%s\n' "a 1 1" "b 1 1" "c 1 1" "d 1 0 wrong" | made_up before
printf '%s\n' "a 1 1" "b 1 0 crashed - - SIGSEGV" "d 1 1" "e 1 1" | made_up after
expect_exit 1 compare before after
expect_text stdout.txt "was ok, is crashed: SIGSEGV"
expect_text stdout.txt "1 no longer ok, 1 newly timed, 2 unmatched"
grep -qE ' c +only in the old run' stdout.txt || fail "$(cat stdout.txt)"

sed -i 's/,sums,/,renamed,/' same/results.csv
expect_exit 0 compare old same
expect_exit 2 compare old before
expect_text stdout.txt "Nothing to compare"
expect_exit 2 compare old same --threshold 0.05
expect_text stderr.txt "write 0.05% or 5%"
expect_exit 2 compare old

# With samples, from real runs of a device whose every call has a set cost.
cp "$1" plugin.so
cat >costs.ini <<'INI'
[costs]
backends = ./plugin.so:steady, ./plugin.so:jittery
primitive = reduce
op = sum
type = i32
size = 1..10 step 1
cache = warm
samples = 10
warm_up = 0
INI
without_gnuplot 0 costs.ini --out first
without_gnuplot 0 costs.ini --out second
expect_exit 3 compare first second
expect_text stdout.txt "10 too uncertain to call, 10 within"
without_gnuplot 0 costs.ini --out dearer --set pretend.cost=30
sed -i 's/cost=30/cost=10/g' dearer/results.csv
expect_exit 1 compare first dearer
expect_text stdout.txt "20 slower"

# Three samples can show a hundredfold slowdown, but not that there is none.
without_gnuplot 0 costs.ini --out few10 --set samples=3 --set size=1
mkdir few1000
awk -F, -v OFS=, '{ for (i = 1; i <= NF; i++) if (NR == 1) name[i] = $i; else if (name[i] ~ /_us$/) $i *= 100 } 1' \
  few10/results.csv >few1000/results.csv
expect_exit 1 compare few10 few1000
expect_exit 3 compare few10 few10
expect_text stdout.txt "too few samples"
