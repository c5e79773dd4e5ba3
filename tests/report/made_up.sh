# shellcheck shell=bash
# What the tests of reports start with.
# shellcheck source=tests/e2e.sh
source "$SOURCE_DIR/tests/e2e.sh"

# made_up DIR writes a run from lines of: BACKEND N MEDIAN [STATUS [PARAMS [CLOCK [DETAIL]]]].
# A dash leaves a word out. Each size's first line is its baseline, intervals are 1% wide, and a
# call on a device takes 5 us more than its kernel.
made_up() {
  mkdir -p "$1"
  awk 'BEGIN {
    OFS = ","
    print "row,experiment,backend,requested_params,primitive,op,type,n,bytes,timing,cache," \
      "status,detail,baseline,clock,median_us,ci_low_us,ci_high_us,call_us,gb_per_s," \
      "percent_of_ceiling,baseline_row,speedup,speedup_low,speedup_high"
  }
  function word(text, usual) { return text == "" || text == "-" ? usual : text }
  {
    status = word($4, "ok"); clock = word($6, "host"); call = $3 + (clock == "device" ? 5 : 0)
    timed = status == "ok" || status == "inexact"
    if ($2 != size) { size = $2; base = $1; base_row = NR; base_call = timed ? call : 0 }
    printf "%d,sums,%s,%s,reduce,sum,f32,%d,%d,kernel,cold,%s,%s,%s,", NR, $1, word($5, ""), $2,
      4 * $2, status, $7, base
    if (!timed) { print ",,,,,,,,,,"; next }
    printf "%s,%g,%g,%g,%g,%g,%g,", clock, $3, $3 * 0.995, $3 * 1.005, call, $2 / $3 / 250,
      $2 / $3 / 1000
    gain = base_call / call
    print (gain ? base_row "," gain "," gain * 0.99 "," gain * 1.01 : ",,,")
  }' >"$1/results.csv"
}

# without_gnuplot STATUS ARGUMENT... is expect_exit for a program that can find no other.
without_gnuplot() {
  local program=$HARNESS
  HARNESS="env" expect_exit "$1" PATH=/nonexistent "$program" "${@:2}"
}
