#!/usr/bin/env bash
# Usage: gpu.sh PRIMITIVE
# PyTorch on a GPU: honest functions get the right clock, and dishonest ones no time.
source "$SOURCE_DIR/tests/python/common.sh"
need_device "$here/gpu_faults.py"

write_sums sums.ini './gpu_faults.py:*'
expect_exit 1 sums.ini --out run --set "primitive=$1" --set size=2^16
for variant in writes returns joins waits; do
  expect_rows run $variant ok
  clock=device
  [[ $variant != waits ]] || clock=host
  expect_equal "$(cells run/results.csv clock variant=$variant | sort -u)" $clock
done
expect_rows run side_stream wrong "outside the timed stream"
expect_rows run default_stream wrong "outside the timed stream"
expect_rows run keeps wrong "kept from an earlier call"
expect_rows run lazy error "returned a Lazy"
expect_rows run lazy_subclass error "returned a Deferred"
