#!/usr/bin/env bash
# `harness new-backend --python` and `--triton`.
source "$SOURCE_DIR/tests/python/common.sh"

expect_exit 2 new-backend both --python --cuda
for kind in triton python; do
  expect_exit 0 new-backend "my work/$kind-try" --$kind
  mapfile -t steps < <(sed -n 's/^  //p' stdout.txt)
  expect_equal "${#steps[@]}" 2
  source="my work/$kind-try/${kind}_try_backend.py"
  (($(wc -l <"$source") <= 25)) || fail "$source is too long"
  expect_exit 0 list "$source"
  [[ $kind == triton ]] && grep -q "cannot run here" stdout.txt && continue
  run_step 1 --quick
  run_step 2 "--set size=1000 --set samples=5 --out $kind"
  expect_all_ok $kind ${kind}_try
done
