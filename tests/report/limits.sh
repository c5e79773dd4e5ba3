#!/usr/bin/env bash
# A report that cannot be finished leaves the last one whole, and large runs can be compared.
# shellcheck source=tests/report/made_up.sh
source "$SOURCE_DIR/tests/report/made_up.sh"

fingerprint() { (cd "$1" && find . -path ./.report-new -prune -o -type f -print0 | sort -z | xargs -0 cksum); }

if command -v gnuplot >/dev/null; then
  printf '%s\n' "a 1 2" "b 1 1" "a 2 4" "b 2 1" | made_up run
  expect_exit 0 report run
  before=$(fingerprint run)
  without_gnuplot 0 report run
  expect_equal "$(fingerprint run | grep -v report-files)" "$(grep -v report-files <<<"$before")"

  # Stand-ins for a gnuplot that is interrupted, and for one that fails, in the middle of a file.
  mkdir interrupted failing
  half='echo half >sums-reduce-sum-f32-time.pdf'
  # shellcheck disable=SC2016 # The script expands it.
  printf '#!/bin/sh\n%s\nkill -TERM $PPID\n' "$half" >interrupted/gnuplot
  printf '#!/bin/sh\n%s\nexit 1\n' "$half" >failing/gnuplot
  chmod +x ./*/gnuplot
  before=$(fingerprint run)
  PATH=$PWD/interrupted:$PATH expect_exit 143 report run
  expect_equal "$(fingerprint run)" "$before"
  PATH=$PWD/failing:$PATH expect_exit 2 report run
  expect_equal "$(fingerprint run)" "$before"

  # Old plots of other data stay, but not in the page.
  printf '%s\n' "a 1 3" "b 1 1" "a 2 4" "b 2 1" | made_up run
  without_gnuplot 0 report run
  expect_text run/plots/sums-reduce-sum-f32-time.pdf %PDF
  expect_no_text run/report.html "<img"
  expect_text run/report.html "out of date"
  expect_exit 0 report run
  expect_equal "$(find run -name '*.kept-*' -o -name .report-new)" ""
fi

# with_limit OPTION VALUE ARGUMENT... prints the exit status.
with_limit() {
  (ulimit "$1" "$2" && PATH=/nonexistent exec "$HARNESS" "${@:3}" >stdout.txt 2>stderr.txt) && echo 0 || echo $?
}

seq 5000 | awk '{ print "a", $1, 2; print "b", $1, 1 }' | made_up large
without_gnuplot 0 report large
before=$(fingerprint large)
expect_equal "$(with_limit -f 100 report large --quiet)" 2
expect_equal "$(fingerprint large)" "$before"

[[ $(with_limit -v 262144 --version) == 0 ]] || skip "this build cannot run under a memory limit"
for kib in 16000 20000 24000 28000 32000 36000; do
  [[ $(with_limit -v $kib report large --quiet) == 0 ]] || expect_text stderr.txt memory
  expect_equal "$(fingerprint large)" "$before"
done

seq 100000 | awk '{ print "a", $1, 1 }' | made_up old
seq 100000 | awk '{ print "a", $1, 2 }' | made_up new
expect_equal "$(with_limit -v 262144 compare old new)" 1
expect_text stdout.txt "100000 slower"
