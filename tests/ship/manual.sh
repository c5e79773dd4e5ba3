#!/usr/bin/env bash
# The man page is well formed, and has every option that a --help has.
source "$SOURCE_DIR/tests/ship/common.sh"
need_program groff

groff -man -ww -Tascii -P-cbou -rHY=0 "$SOURCE_DIR/docs/harness.1" >page.txt 2>warnings.txt
expect_equal "$(cat warnings.txt)" ""
for command in "" list check report plot table compare new-backend; do
  expect_exit 0 ${command:+"$command"} --help
  expect_text page.txt "harness $command"
  while read -r option; do
    expect_text page.txt "$option"
  done < <(grep -oE -- '--[a-z][a-z-]+' stdout.txt)
done
