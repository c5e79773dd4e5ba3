#!/usr/bin/env bash
# scripts/run says a few lines, and keeps the build's output in a file.
# shellcheck source=tests/report/made_up.sh
source "$SOURCE_DIR/tests/report/made_up.sh"

# A stand-in for CMake, which prints much and "builds" the program.
mkdir tools
cat >tools/cmake <<'SH'
#!/bin/sh
seq 200
mkdir -p "$HARNESS_BUILD/bin" && ln -sf "$HARNESS" "$HARNESS_BUILD/bin/harness"
exit "${CMAKE_STATUS:-0}"
SH
chmod +x tools/cmake
export PATH=$PWD/tools:$PATH HARNESS_BUILD=$PWD/build HARNESS_NO_INSTALL=1

"$SOURCE_DIR/scripts/run" --version >stdout.txt 2>stderr.txt
expect_text stdout.txt harness
expect_text stderr.txt build/setup.log
(($(wc -l <stderr.txt) <= 2)) || fail "$(cat stderr.txt)"
expect_equal "$(wc -l <build/setup.log)" 400

CMAKE_STATUS=1 "$SOURCE_DIR/scripts/run" --version 2>stderr.txt && fail "a failed build went on"
expect_text stderr.txt 200
expect_text stderr.txt "the build failed"
