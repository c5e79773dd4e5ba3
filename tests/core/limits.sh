#!/usr/bin/env bash
# Under a limit, a run either works or names the limit, and its advice can be pasted into a shell.
# shellcheck source=tests/e2e.sh
source "$SOURCE_DIR/tests/e2e.sh"

cp "$1" libunruly.so
cp "$SOURCE_DIR/tests/core/unruly.ini" one.ini

(ulimit -n 16 && expect_exit 2 one.ini)
expect_text stderr.txt "limit on open files is 16"
(ulimit -n 32 && expect_exit 0 one.ini --out few_files)

(ulimit -f 70 && expect_exit 2 one.ini --set samples=9000 --out "it's full")
expect_text stderr.txt "add: --resume --out 'it'\\''s full'"

mkdir gone
(cd gone && rmdir ../gone && ! "$HARNESS" "$scratch/one.ini" 2>"$scratch/stderr.txt")
expect_text stderr.txt "the current folder has been deleted"

for mebibytes in 64 256; do # too little to plan it, and too little to run it
  SLURM_MEM_PER_NODE=$mebibytes expect_exit 2 one.ini --set 'unruly.unused=1..1e6 step 1' --out wide
  expect_text stderr.txt "1000000 rows"
  expect_text stderr.txt "of memory, and $mebibytes MiB is free"
  [[ ! -e wide ]] || fail "a run that never started left a folder"
done

# AddressSanitizer cannot start under a limit on address space.
if (ulimit -v 262144 && "$HARNESS" --version); then
  truncate --size 2G huge.bin
  (ulimit -v 262144 && expect_exit 0 one.ini --set input_file=huge.bin --dry-run)
  expect_text stdout.txt "the first 10 of 536870912 values"
fi
