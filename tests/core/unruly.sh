#!/usr/bin/env bash
# A plugin that floods its log, forks and dies, crashes in `close` or prints escape codes.
# shellcheck source=tests/e2e.sh
source "$SOURCE_DIR/tests/e2e.sh"

ulimit -c 0
cp "$1" libunruly.so
cp "$SOURCE_DIR/tests/core/unruly.ini" one.ini

UNRULY=print expect_exit 0 one.ini --set samples=2000 --out flood
(($(wc -c <flood/backends.log) <= 1 << 20)) || fail "the log is not capped"
expect_text flood/backends.log "its middle was cut out"
expect_equal "$(tail -n 1 flood/backends.log)" "last words"

UNRULY=fork expect_exit 1 one.ini --set timeout=30s --out forked
expect_equal "$(cells forked/results.csv status)" crashed
[[ $(cells forked/results.csv detail) == *Aborted* ]] || fail "the cause of death is missing"

UNRULY=close expect_exit 1 one.ini --out closed
expect_text stderr.txt "libunruly.so: the worker died of signal 6"
expect_equal "$(cells closed/results.csv status)" ok
[[ -f closed/report.html ]] || fail "the report was lost"
UNRULY=close expect_exit 1 check --quick --only i32,sum "$1"
expect_text stderr.txt "while closing"

expect_exit 0 list "$1"
expect_text stdout.txt "clears the screen"
expect_no_text stdout.txt $'\e'
UNRULY=escape expect_exit 1 check --quick "$1"
expect_text stdout.txt cleared
expect_no_text stdout.txt $'\e'
