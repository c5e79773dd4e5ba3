#!/usr/bin/env bash
# The quick start is what the manual shows, and builds through pkg-config and through find_package.
source "$SOURCE_DIR/tests/ship/common.sh"
need_program pkg-config
cc=$1 source=$SOURCE_DIR/examples/quick_start.c

expect_equal "$(awk '/^```$/ && on { exit } on; /^```c$/ { on = 1 }' "$SOURCE_DIR/docs/library.md")" \
  "$(cat "$source")"

# build PACKAGE COMPILER_ARGUMENT...
build() {
  local flags
  # pkg-config escapes spaces for a shell, which `read` undoes.
  # shellcheck disable=SC2162
  read -a flags < <(PKG_CONFIG_PATH=$BINARY_DIR/lib/pkgconfig pkg-config --cflags --libs "$1")
  "$cc" -pedantic-errors -Wall -Wextra -Wconversion -Werror "${@:2}" "${flags[@]}"
}
build harness-primitives -std=c99 "$source" -o quick_start
expect_equal "$(./quick_start)" 1

cat >empty.cpp <<'END'
#include <harness/primitives.h>
int main()
{
    harness_job job = {};
    return harness_inclusive_scan(&job);
}
END
build harness-primitives -std=c++17 empty.cpp -o empty
./empty

cat >CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.22)
project(mine C)
find_package(harness REQUIRED)
add_executable(mine "$source")
target_link_libraries(mine PRIVATE harness::primitives)
END
{ cmake -S . -B build -DCMAKE_C_COMPILER="$cc" -DCMAKE_PREFIX_PATH="$BINARY_DIR" &&
  cmake --build build; } >log.txt 2>&1 || fail "$(cat log.txt)"
expect_equal "$(build/mine)" 1

# The CUDA library needs no toolkit to link, and says so if it has no device.
[[ -e $BINARY_DIR/lib/libharness_primitives_cuda.so ]] || exit 0
cat >no_device.c <<'END'
#include <harness/primitives.h>
int main(void)
{
    float out;
    harness_status status = harness_cuda_reduce(&(harness_job){.out = &out}, NULL);
    puts(harness_cuda_error());
    return status != HARNESS_UNAVAILABLE;
}
END
build harness-primitives-cuda no_device.c -o no_device
CUDA_VISIBLE_DEVICES="" ./no_device >stdout.txt || fail "$(cat stdout.txt)"
expect_text stdout.txt "CUDA: "
