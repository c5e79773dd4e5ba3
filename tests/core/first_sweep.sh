#!/usr/bin/env bash
# The shipped sweeps, cut short, and the folder that a run leaves.
# shellcheck source=tests/e2e.sh
source "$SOURCE_DIR/tests/e2e.sh"

for sweep in reduce scan fold saxpy; do
  expect_exit 0 "$SOURCE_DIR/configs/${sweep}_sweep.ini" --set 'size=1000, 2^17' --set max_time=10ms
  results=reports/${sweep}_sweep/latest/results.csv
  expect_equal "$(cells "$results" status backend=cpu_openmp | sort -u)" ok
  expect_equal "$(cells "$results" repeatable backend=cpu_openmp | sort -u)" yes
  cells "$results" status backend=cuda | grep -vxE 'ok|skipped' && fail "a cuda row failed"
  cells "$results" detail status=skipped | grep -x '' && fail "a skipped row gives no reason"
  cells "$results" median_us status=skipped | grep . && fail "a skipped row has a time"
done

run=$(readlink -f reports/reduce_sweep/latest)
expect_equal "$(cells "$run/results.csv" row)" "$(seq 72)"
expect_equal "$(cells "$run/results.csv" speedup backend=cpu_vendor | grep -c .)" 18
expect_equal "$(cells "$run/results.csv" bytes backend=cpu_openmp type=f64 op=min n=1000)" 8000
expect_equal "$(cells "$run/samples.csv" time_us row=1 | wc -l)" "$(cells "$run/results.csv" samples row=1)"
for key in format_version harness.commit host.cpu backend.cpu_openmp.hash backend.cpu_openmp.flags; do
  [[ $(cells "$run/environment.csv" value "key=$key") ]] || fail "environment.csv lacks $key"
done
for file in backends.log report.html summary.md; do
  [[ -f $run/$file ]] || fail "the run has no $file"
done

# The saved experiment gives the same answers again, in a folder of its own.
cp "$run/experiment.ini" reduce_sweep.ini
before=$(cksum <"$run/results.csv")
expect_exit 0 reduce_sweep.ini --quiet
expect_equal "$(cells reports/reduce_sweep/latest/results.csv result backend=cpu_openmp)" \
  "$(cells "$run/results.csv" result backend=cpu_openmp)"
[[ $(readlink -f reports/reduce_sweep/latest) != "$run" ]] || fail "latest was not moved"
expect_exit 2 reduce_sweep.ini --out "$run"
expect_equal "$(cksum <"$run/results.csv")" "$before"
