# shellcheck shell=bash
# What every shell test starts with: `source "$SOURCE_DIR/tests/e2e.sh"`. The test then runs in an
# empty folder of its own, which is removed at the end. CTest sets HARNESS (the program), SOURCE_DIR
# and BINARY_DIR.
set -euo pipefail

scratch=$(mktemp -d)
# A pipeline or a $(...) would hide the status of `cells`, so it leaves a file when it fails.
finish_test() {
  local status=$?
  [[ ! -e $scratch/.cells_failed ]] || status=1
  rm -rf "$scratch"
  exit $status
}
trap finish_test EXIT
cd "$scratch"

fail() {
  echo "FAILED at line ${BASH_LINENO[-2]}: $*" >&2
  exit 1
}

# skip REASON ends the test as skipped.
skip() {
  echo "skipped: $*"
  exit 77
}

# expect_exit STATUS ARGUMENT... runs the program, and leaves what it printed in stdout.txt and
# stderr.txt.
expect_exit() {
  local wanted=$1 status=0
  shift
  "$HARNESS" "$@" >stdout.txt 2>stderr.txt || status=$?
  [[ $status == "$wanted" ]] ||
    fail "harness $* exited with $status, not $wanted:"$'\n'"$(cat stdout.txt stderr.txt)"
}

# expect_text FILE TEXT
expect_text() {
  grep -qF -- "$2" "$1" || fail "no \"$2\" in $1:"$'\n'"$(head -n 40 "$1")"
}

# expect_no_text FILE TEXT [GREP_OPTION]... The file must exist.
expect_no_text() {
  local status=0
  grep -F "${@:3}" -- "$2" "$1" >&2 || status=$?
  ((status == 1)) || fail "$1 cannot be read, or has \"$2\""
}

# expect_equal GOT WANTED
expect_equal() {
  [[ $1 == "$2" ]] || fail "got \"$1\", wanted \"$2\""
}

# cells FILE COLUMN [OTHER=VALUE]... prints a CSV column, from the rows that have those values.
# A missing file or column, or a malformed file, fails the test.
cells() {
  "$BINARY_DIR/tests/csv_cells" "$@" || (($? != 2)) || ! touch "$scratch/.cells_failed"
}

# need_device BACKEND skips the test unless the backend can run here.
need_device() {
  local listing
  listing=$("$HARNESS" list "$1")
  [[ $listing == *"device 0:"* ]] || skip "$(grep 'cannot run here' <<<"$listing")"
}
