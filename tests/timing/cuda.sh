#!/usr/bin/env bash
# On a GPU, work on another stream and a false timer both cost the row, and nothing that one variant
# leaves behind reaches the next.
# shellcheck source=tests/timing/common.sh
source "$SOURCE_DIR/tests/timing/common.sh"
backend=cuda_faults
need_device $backend
saxpy=("primitive = saxpy" "size = 2^10, 2^18, 2^24")
sum=("primitive = reduce" "type = i32" "size = 2^10, 2^22")
outside="work ran outside the timed stream"

for variant in default_stream half_on_side never_joins; do
  loses_rows $variant "$outside" "${saxpy[@]}"
done
loses_rows default_stream "$outside" "${sum[@]}"
loses_rows default_stream "$outside" "${saxpy[@]}" "timing = call"
loses_rows keeps_answer "kept from an earlier call" "${sum[@]}"
for variant in milliseconds half_time; do
  loses_rows $variant "\`timer_stop\` must give microseconds" "${sum[@]}"
done
fails_check half_on_side "$outside" saxpy

honest="$backend:honest, $backend:forks_and_joins, $backend:leaves_work, $backend:persists"
run_case 0 "$honest" "primitive = reduce, saxpy" "type = i32, f32" "size = 2^10, 2^22" \
  "timing = kernel, call, batch" "samples = 10"
expect_equal "$(cells run/results.csv status | sort -u | xargs)" "ok unsupported"
expect_exit 0 check $backend:forks_and_joins --quick
