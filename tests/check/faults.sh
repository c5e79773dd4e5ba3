#!/usr/bin/env bash
# Each fault is caught by `harness check`, by the experiment that it writes, and by an ordinary run.
# shellcheck source=tests/e2e.sh
source "$SOURCE_DIR/tests/e2e.sh"
export HARNESS_PLUGIN_PATH=$BINARY_DIR/tests/check
backend=faulty

# caught VARIANT STATUS ONLY SMALLEST DETAIL SETTING... where ONLY narrows the check, SMALLEST is
# the size or shape that it must arrive at, DETAIL is a part of its message, and the settings make a case
# that shows the fault to a run.
caught() {
  local variant=$1 status=$2 only=$3 smallest=$4 detail=$5 timeout=60s experiment
  shift 5
  echo "$variant"
  [[ $status == timeout ]] && timeout=2s

  expect_exit 1 check "$backend:$variant" --only "$only" --timeout $timeout
  expect_text stdout.txt "$backend:$variant $status: "
  expect_text stdout.txt "$detail"
  expect_text stdout.txt "FAILED"
  experiment=$(sed -n 's/^  To reproduce it: harness //p' stdout.txt | head -n 1)
  # shellcheck disable=SC2053 # SMALLEST may be a pattern
  [[ $(sed -En 's/^(size|shape) = //p' "$experiment") == $smallest ]] || fail "$(cat stdout.txt)"
  rm -rf "again-$variant"
  expect_exit 1 "$experiment" --out "again-$variant" --quiet
  expect_equal "$(cells "again-$variant/results.csv" status)" "$status"

  run_beside_sound "$variant" 1 "$status" "timeout = $timeout" "$@"
  expect_equal "$(cells "run-$variant/results.csv" median_us "variant=$variant")" ""
}

# run_beside_sound VARIANT EXIT STATUS SETTING...
run_beside_sound() {
  local variant=$1 exit=$2 status=$3
  shift 3
  printf '%s\n' "[case]" "backends = $backend:$variant, $backend:sound" "samples = 5" "warm_up = 0" "$@" >case.ini
  rm -rf "run-$variant"
  expect_exit "$exit" case.ini --out "run-$variant" --quiet
  expect_equal "$(cells "run-$variant/results.csv" status "variant=$variant")" "$status"
  expect_equal "$(cells "run-$variant/results.csv" status variant=sound)" ok
}

reduce=("primitive = reduce" "size = 3000")
scan=("primitive = scan" "size = 3000")
fold=("primitive = fold" "size = 3000")

answers() {
  caught drops_one wrong reduce,sum 16777216 "index 0" "primitive = reduce" "size = 2^24"
  caught doubles_one wrong reduce,sum 16777216 "index 0" "primitive = reduce" "size = 2^24"
  caught max_adds wrong reduce,max 513 "index 0" "${reduce[@]}" "op = max"
  caught max_from_zero wrong reduce,max 1 "got 0" "${reduce[@]}" "op = max"
  caught min_from_largest wrong reduce,min 1 "expected inf, got 3.4028235e+38" \
    "${reduce[@]}" "op = min" "input = constant(inf)"
  { seq 29 && echo nan 1 2; } | xargs -n 1 >nan.txt
  caught loses_nan wrong reduce,max 30 "expected nan" \
    "primitive = reduce" "op = max" "input_file = nan.txt"
  caught always_inclusive wrong scan,sum 1 "index 0" "${scan[@]}"
  caught last_only wrong scan,sum 2 "index 0" "${scan[@]}"
  caught two_levels wrong scan,sum 262657 "index 262656" "primitive = scan" "size = 300000"
  caught rereads_input wrong scan,sum 2 "in place" "${scan[@]}" "in_place = yes"
  caught init_twice wrong fold,sum 0 "index 0" "${fold[@]}" "init = 5"
  caught swaps_operands wrong fold,affine 2 "index 0" "${fold[@]}" "op = affine"
  caught half_precision wrong reduce,sum 1 "index 0" "${reduce[@]}"
  caught truncates wrong reduce,sum 1 "index 0" "primitive = reduce" "size = 2^20"
  caught skips_head wrong reduce,sum 1 "offset" "${reduce[@]}" "offset = 1"
  caught skips_tail wrong saxpy 1 "index 0" "primitive = saxpy" "size = 3001"
  printf '%s\n' -3 -0 5 >zero.txt
  caught integer_min wrong reduce,min 2 "expected -3, got -0" \
    "primitive = reduce" "op = min" "input_file = zero.txt"
  caught flushes_subnormals wrong reduce,sum 1 "got 0" "${reduce[@]}" "input = constant(1e-40)"
  caught fixed_point wrong reduce,sum 1 "got 0" "${reduce[@]}" "input = uniform(1e-30, 1e-29)"
  caught shared_alignment wrong scan,sum 9 "output offset" "${scan[@]}" "out_offset = 1"
  caught one_offset wrong reduce,sum 1 "offset" "${reduce[@]}" "offset = 11"
}

conduct() {
  caught unwritten wrong scan,sum 1 "index 0" "${scan[@]}"
  caught nan_output wrong reduce,sum 0 "expected 0, got nan" "${reduce[@]}"
  caught modifies_input wrong reduce,sum 1 "modified its input at index 0" "${reduce[@]}"
  caught overruns wrong scan,sum 0 "wrote past the end of the output" "${scan[@]}"
  caught first_call_only wrong reduce,sum 1 "index 0" "${reduce[@]}"
  # At this size no rounding bound would notice, and with this `init` the probe has its own plan.
  caught previous_answer wrong reduce,sum 1 "index 0" "primitive = reduce" "size = 2^24"
  caught first_answer wrong reduce,sum 1 "index 0" "${fold[@]}" "init = 0.3"
  caught early_result wrong reduce,sum 0 "when the probe input was repeated" "${reduce[@]}" "timing = call"
  caught queue_race wrong reduce,sum 1 "timing batch" "${reduce[@]}" "timing = batch"
  caught crashes crashed reduce,sum 0 "signal 6" "${reduce[@]}"
  caught exits crashed reduce,sum 0 "exited with status 0" "${reduce[@]}"
  caught hangs timeout reduce,sum 0 "no answer" "${reduce[@]}"
  caught ignores_sigterm timeout reduce,sum 0 "no answer" "${reduce[@]}"
}

harmless() {
  expect_exit 0 check faulty:sound
  grep -qE '^faulty:sound +passed: [0-9]+ ok \(' stdout.txt || fail "$(cat stdout.txt)"

  expect_exit 0 check faulty:rounds_up --only reduce,sum
  expect_text stdout.txt "first inexact: reduce sum f32"
  run_beside_sound rounds_up 0 inexact "primitive = reduce" "size = 2^20"

  expect_exit 0 check faulty:prints --quick --only saxpy
  expect_text stderr.txt "chatter on stdout"
  expect_equal "$(grep -c chatter stdout.txt)" 0
  run_beside_sound prints 0 ok "${reduce[@]}"
  expect_text run-prints/backends.log "chatter on stdout"
  expect_text run-prints/backends.log "chatter on stderr"
  expect_equal "$(cat stdout.txt stderr.txt | grep -c chatter)" 0
  [[ ! -e reports ]] || fail "a check that passed wrote files"
}

shapes() {
  backend=faulty_shapes
  local rows=("shape = 30x100") ragged=("segment_length = integers(0, 16)")
  expect_exit 0 check $backend:sound --quick
  expect_text stdout.txt "features tested: rows, columns, ragged, reverse, split, widen, u8, half_affine"
  expect_exit 0 check $backend:leaks_carry --quick --only flat,reduce

  caught leaks_carry wrong scan,sum,f32,rows 2x1 "index 1" "primitive = scan" "${rows[@]}"
  # Each line of the row's own input sums to zero, so only the probe shows the carry.
  run_beside_sound leaks_carry 1 wrong "primitive = fold" "shape = 2x8" "input = constant(0)" "type = bf16"
  printf '%s\n' 0 4096 6000 >edges.txt
  caught leaks_at_tile wrong fold,sum,f32,ragged "*" "segment" \
    "primitive = fold" "segments_file = edges.txt"
  caught init_once wrong fold,sum,f32,rows "2x*" "index 1" "primitive = fold" "${rows[@]}" "init = 3"
  caught skips_empty wrong reduce,sum,f32,ragged 0 "index 0" "${reduce[@]}" "${ragged[@]}"
  caught wrong_axis wrong reduce,sum,f32,columns 1x2x2 "index 0" \
    "primitive = reduce" "${rows[@]}" "axis = 0"
  caught flips_output wrong scan,sum,f32,reverse 2 "reverse" "${scan[@]}" "direction = reverse"
  caught widens_late wrong reduce,u8,widen "[2-9]" "u8 to i32" "${reduce[@]}" "type = u8" "out_type = i32"
  caught widens_late wrong reduce,f16,widen "[2-9]" "f16 to f32" "${reduce[@]}" "type = f16" "out_type = f32"
  caught keeps_offsets wrong reduce,sum,f32,ragged "*" "segment" "${reduce[@]}" "${ragged[@]}"
  caught b_like_a wrong fold,affine,f32,split 2 "b offset" \
    "${fold[@]}" "op = affine" "pairs = split" "b_offset = 1"
  # Timed samples change one element, which must reach the output that they watch in every layout.
  cat >kept.ini <<'END'
[defaults]
backends = faulty_shapes:keeps_answer
primitive = scan, fold
op = sum, affine
type = f32, bf16
direction = forward, reverse
pairs = split
samples = 5
warm_up = 0
[dense]
shape = 30x40x20
axis = 1, 2
[ragged]
size = 24000
segment_length = integers(0, 40)
END
  expect_exit 1 kept.ini --out kept --quiet
  expect_equal "$(cells kept/results.csv detail status=wrong | grep -c "in a timed call")" 48

  for type in f16 bf16; do
    caught narrow_sum wrong "reduce,$type,flat" "[2-9]" "index 0" "${reduce[@]}" "type = $type"
    run_beside_sound narrow_sum 1 wrong "primitive = scan" "size = 2^18" "type = $type" "input = constant(0)"
    run_beside_sound narrow_sum 1 wrong "primitive = reduce" "size = 2^18" "type = $type" "input = constant(0)"
  done
}

"$1"
