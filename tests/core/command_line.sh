#!/usr/bin/env bash
# Options, exit statuses, `harness list`, and where plugins are looked for.
# shellcheck source=tests/e2e.sh
source "$SOURCE_DIR/tests/e2e.sh"

expect_exit 0 --help
expect_text stdout.txt "--dry-run"
expect_exit 0 --version
grep -qE '^harness [0-9]+\.[0-9]+' stdout.txt || fail "no version"
expect_exit 2
expect_exit 2 lsit
expect_text stderr.txt "did you mean \`list\`"

sweep=$SOURCE_DIR/configs/reduce_sweep.ini
expect_exit 2 "$sweep" --no-such-option
for shard in 0/2 3/2 2 1/2x -1/2; do
  expect_exit 2 "$sweep" --shard=$shard
  expect_text stderr.txt "K from 1 to N"
done
expect_exit 0 "$sweep" --dry-run
expect_text stdout.txt "324 rows in 81 cases"
expect_exit 2 "$sweep" --set backends=cpu_opemmp
expect_text stderr.txt "did you mean \`cpu_openmp\`"
[[ ! -e reports ]] || fail "a run that never started left a folder"

# A name is never looked for in the current directory.
cp "$1" libpretend.so
expect_exit 2 list pretend
HARNESS_PLUGIN_PATH=/nowhere:$PWD expect_exit 0 list
for text in "cpu_openmp.threads" "device 1: Pretend 1" "jittery" "pretend.width = auto"; do
  expect_text stdout.txt "$text"
done

mkdir study
cat >study/one.ini <<'INI'
[one]
backends = ./libpretend.so
primitive = reduce
op = sum
type = i32
size = 10
samples = 1
INI
expect_exit 0 study/one.ini --quiet --out quiet
expect_equal "$(cat stdout.txt)" "Results: quiet"
expect_exit 1 study/one.ini --set pretend.device=3 --out none
expect_text stderr.txt "no row ran"
expect_equal "$(cells none/results.csv detail)" "there are only three"

"$HARNESS" study/one.ini --out closed <&- >&- 2>&- || fail "closed streams failed the run"
expect_equal "$(cells closed/results.csv status)" ok
expect_exit 0 report closed
"$HARNESS" study/one.ini --out unread >/dev/full 2>stderr.txt && fail "lost output went unnoticed"
[[ -f unread/report.html ]] || fail "the report depends on stdout"

printf '#!/bin/sh\n"$@"\necho found a race\nexit 9\n' >tool
chmod +x tool
expect_exit 1 study/one.ini --wrap ./tool --out wrapped
expect_text stdout.txt "found a race"
expect_equal "$(cells wrapped/results.csv status)" ok

cp libpretend.so study/
expect_exit 2 study/one.ini
expect_text stderr.txt "write the whole path"
