#!/usr/bin/env bash
# A faulty file stops the run before it starts. What is merely not installed gives skipped rows.
source "$SOURCE_DIR/tests/python/common.sh"

write_sums sums.ini 'mine.py, cpu_openmp'
scan=$'def scan(x, out, task):\n    return x.cumsum(dtype=x.dtype)'

expect_refused() {
  printf '%s\n' "$1" >mine.py
  expect_exit 2 sums.ini --out refused
  expect_text stderr.txt "$2"
  [[ ! -e refused ]] || fail "the run started"
}
expect_refused $'import not_installed\ndef scan(x:\n' "(mine.py, line 2)"
expect_refused $'\n1 / 0' "line 2: ZeroDivisionError"
expect_refused $'from functools import reduce' "defines none of the functions"
expect_refused $'import mine\n'"$scan" "hides the package"
expect_refused $'device = "gpu"\n'"$scan" "must be one of ['cpu', 'cuda']"
expect_refused $'device = "cuda"\n'"$scan" "must be one of ['torch', 'cupy', 'jax']"
expect_refused $'features = ["row"]\n'"$scan" "the features are rows, columns"
expect_refused $'features = "rows"\n'"$scan" "must be a list of strings"
expect_refused $'params = {"block": 0.5}\n'"$scan" "whole number"
expect_refused $'params = {"block": {"default": 9, "max": 8}}\n'"$scan" "outside its own range"
expect_refused $'variants = [str(i) for i in range(99)]\n'"$scan" "limit of 64 variants"

expect_skipped() {
  rm -rf run
  expect_exit 0 sums.ini --out run "${@:2}"
  expect_equal "$(cells run/results.csv status backend=mine)" skipped
  expect_text run/results.csv "$1"
  expect_all_ok run cpu_openmp
}
printf '%s\n' 'import not_installed' "$scan" >mine.py
expect_skipped "has no package \`not_installed\`" --set mine.block=4
printf '%s\n' "$scan" >mine.py
HARNESS_PYTHON=/nowhere/python expect_skipped /nowhere/python
mkdir old tools
echo 'import sys; sys.version_info = (3, 6, 8)' >old/sitecustomize.py
PYTHONPATH=$PWD/old expect_skipped "is Python 3.6"
ln -s "$(command -v rm)" "$(command -v grep)" "$(command -v sort)" tools
HARNESS_PYTHON='' PATH=$PWD/tools expect_skipped "no \`python3\` on the path"

# A file as Windows saves it, with a helper beside it, found by its name and under a wrapper.
mkdir "Ann's work"
printf '%s\n' "$scan" >"Ann's work/helper.py"
printf '\xef\xbb\xbf"""Caf\xc3\xa9."""\r\nfrom helper import scan\r\n' >"Ann's work/hers_backend.py"
export HARNESS_PLUGIN_PATH="$PWD/Ann's work"
expect_exit 0 list hers
expect_text stdout.txt "hers: Café"
expect_exit 0 sums.ini --out found --set backends=hers --wrap 'env WRAPPED=yes'
expect_all_ok found hers

# Listing imports no framework, and a run that names no Python backend starts no interpreter.
mkdir frameworks
for name in torch jax cupy triton; do
  echo "open('$PWD/imported', 'w'); raise OSError('lacks a library')" >frameworks/$name.py
done
PYTHONPATH=$PWD/frameworks expect_exit 0 list
expect_text stdout.txt "the same under torch.compile"
[[ ! -e imported ]] || fail "\`harness list\` imported a framework"
PYTHONPATH=$PWD/frameworks expect_exit 0 list torch_cpu
expect_text stdout.txt "cannot run here: \`torch\` cannot be imported: lacks a library"
printf '#!/bin/sh\ntouch "%s/started"\n' "$PWD" >interpreter
chmod +x interpreter
HARNESS_PYTHON=$PWD/interpreter expect_exit 0 sums.ini --out in_c --set backends=cpu_openmp
[[ ! -e started ]] || fail "an interpreter was started"
