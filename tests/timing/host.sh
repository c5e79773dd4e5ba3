#!/usr/bin/env bash
# On the host, timed calls must do the work, and one variant cannot affect another.
# shellcheck source=tests/timing/common.sh
source "$SOURCE_DIR/tests/timing/common.sh"
backend=host_faults
modes=("timing = kernel, batch" "cache = warm")

loses_rows keeps_answer "kept from an earlier call" "primitive = reduce" "size = 1000, 2^22" "${modes[@]}"
loses_rows skips_if_right "kept from an earlier call" "primitive = scan" "size = 1000, 2^20" "${modes[@]}"
loses_rows skips_repeat "kept from an earlier call" "primitive = saxpy" "size = 1000, 2^20" "${modes[@]}"
loses_rows overreads "reads past the end" "primitive = reduce" "size = 1000" "cache = warm"
fails_check keeps_answer "kept from an earlier call" reduce
fails_check skips_if_right "kept from an earlier call" scan
fails_check skips_repeat "kept from an earlier call" saxpy
fails_check overreads "reads past the end" reduce
expect_exit 1 check $backend:rare_race --only reduce
expect_exit 0 check $backend:honest --quick

loses_most_rows "primitive = reduce, scan, saxpy" "size = 100..2000 step 20" "cache = warm"

# A sum that has stopped growing gives the same bits for a changed input, and is not blamed for it.
run_case 0 example "primitive = fold" "size = 2^24, 2^25" "input = constant(1)" "samples = 3"

run_case 0 "$backend:honest, $backend:rounds_up" "primitive = reduce" "size = 100, 200" \
  "input = constant(1)" "samples = 10" "cache = warm"
expect_equal "$(cells run/results.csv status | sort -u)" ok

printf '%s\n' "[case]" "backends = $backend:ramps" "primitive = reduce" "size = 1" "samples = 2" \
  "launches = 2" >ramp.ini
expect_exit 0 ramp.ini --out warmed
expect_equal "$(grep -c slow warmed/backends.log)" 0
