#!/usr/bin/env bash
# rival.sh BACKEND runs a bundled rival, and is skipped without its framework or device.
source "$SOURCE_DIR/tests/python/common.sh"
need_device "$1"

expect_exit 0 "$here/rivals.ini" --set "backends=$1:*" --out run
cells run/results.csv status >statuses.txt
expect_text statuses.txt ok
expect_no_text statuses.txt skipped
case $1 in # the others compile for each shape
numpy | cupy) expect_exit 0 check "$1" --quick ;;
torch*) expect_exit 0 check "$1:eager" --quick ;;
esac
