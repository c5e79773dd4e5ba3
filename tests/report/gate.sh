#!/usr/bin/env bash
# `harness compare --run`, on a device whose every call has a set cost.
# shellcheck source=tests/report/made_up.sh
source "$SOURCE_DIR/tests/report/made_up.sh"

cp "$1" old.so
cp "$1" "new, 2.so"
cat >costs.ini <<'INI'
[costs]
backends = cpu_openmp, cuda
baseline = cuda
primitive = reduce
op = sum
type = i32
size = 1, 2
cache = warm
samples = 3
warm_up = 0
pretend.cost = 10
INI
gate() {
  expect_exit "$1" compare --run costs.ini ./old.so "./new, 2.so${2:-}" "${@:3}"
}

gate 0 "" --out same
expect_equal "$(tail -n 1 stdout.txt)" Unchanged.
expect_equal "$(cells same/results.csv backend | paste -sd' ')" "old new old new"
# Two intervals at 97.5% each need seven launches, and no more are taken.
expect_equal "$(cells same/samples.csv launch | sort -nu | tail -n 1)" 7

gate 1 "" --set new.cost=11
expect_text stdout.txt "2 slower"
gate 0 "" --set new.cost=11 --threshold 15%
gate 0 "" --set new.cost=5
expect_text stdout.txt "2 faster"
gate 1 :jittery --set size=1
gate 1 "" --set new.device=3
expect_text stdout.txt "was ok, is skipped"
gate 2 "" --set type=f32
expect_text stdout.txt "Nothing to compare"
gate 2 ":*"
expect_text stderr.txt "must have the same variants"
expect_exit 2 compare same same --set size=1

# Builds that cannot take turns share no round.
cp "$BINARY_DIR/tests/timing/libmock_device.so" one.so
cp one.so two.so
MOCK_DEVICE_LOCK=$PWD/lock expect_exit 3 compare --run costs.ini ./one.so:honest ./two.so:honest \
  --set size=100 --set type=f32
expect_text stdout.txt "Cannot tell: the builds could not take turns"
