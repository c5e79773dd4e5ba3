#!/usr/bin/env bash
# On a device, work outside the clock and a false timer both cost the row.
# shellcheck source=tests/timing/common.sh
source "$SOURCE_DIR/tests/timing/common.sh"
backend=mock_device
saxpy=("primitive = saxpy" "size = 100000, 3000001" "cache = warm")
both=("primitive = reduce, saxpy" "size = 100000" "cache = warm" "timing = kernel, batch")
outside="work ran outside the timed stream"

loses_rows side_queue "$outside" "${both[@]}"
loses_rows half_on_side "$outside" "${saxpy[@]}"
loses_rows never_joins "$outside" "${saxpy[@]}"
loses_rows never_joins "$outside" "${saxpy[@]}" "timing = call"
loses_rows in_download "\`sync\` must finish all of the work" "primitive = reduce" "size = 100000" \
  "cache = warm"
for variant in misses_queue milliseconds half_time blocking_half_time nanoseconds; do
  loses_rows $variant "\`timer_stop\` must give microseconds" "${both[@]}"
done
for variant in side_queue half_on_side never_joins; do
  fails_check $variant "$outside" saxpy
done
for variant in in_download misses_queue milliseconds half_time blocking_half_time; do
  fails_check $variant FAILED reduce
done

run_case 0 "$backend:honest, $backend:blocking" "primitive = reduce, saxpy" "cache = warm" \
  "size = 0, 1, 1000, 100000" "timing = kernel, call, transfer, batch" "samples = 3"
expect_equal "$(cells run/results.csv status | sort -u)" ok
expect_exit 0 check $backend:honest $backend:blocking --quick

# This device reads at 1 GB/s, and a call takes it 20 microseconds from a cold cache.
run_case 1 "$1" "pretend.device = 1" "primitive = reduce" "type = i32" "size = 9000, 11000" \
  "cache = cold, warm" "samples = 3"
expect_equal "$(cells run/results.csv status | xargs)" "ok ok error ok"
expect_text run/results.csv "at 2.2 GB/s from outside the cache, but the device reads at most 1 GB/s"
expect_equal "$(cells run/environment.csv value 'key=device.Pretend 1.busy')" no
