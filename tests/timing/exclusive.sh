#!/usr/bin/env bash
# Backends on a device that takes one process at a time run one after another.
# shellcheck source=tests/timing/common.sh
source "$SOURCE_DIR/tests/timing/common.sh"
export MOCK_DEVICE_LOCK=$PWD/lock
cp "$HARNESS_PLUGIN_PATH/libmock_device.so" twin.so

run_case 0 "mock_device:honest, twin=./twin.so:honest, mock_device:blocking" \
  "primitive = reduce" "size = 100, 1000" "cache = warm" "samples = 10"
expect_equal "$(cells run/results.csv status | sort -u)" ok
expect_equal "$(cells run/results.csv flags | grep -c sequential)" 6

expect_exit 0 list mock_device ./twin.so
expect_equal "$(grep -c 'device 0: Mock' stdout.txt)" 2

unset MOCK_DEVICE_LOCK
expect_exit 0 case.ini --out shared
expect_equal "$(cells shared/results.csv flags | grep -c sequential)" 0
