#!/usr/bin/env bash
# This build, installed and then moved, has the same backends and serves their authors.
source "$SOURCE_DIR/tests/ship/common.sh"
need_program pkg-config

expect_exit 0 list
built=$(grep -E '^[^ ]|cannot run here' stdout.txt)

mkdir -p first/lib/harness
echo "left out of an earlier installation" >first/lib/harness/libexample.absent
# With a component named, the manifest of a real installation is left alone.
cmake --install "$BINARY_DIR" --component Unspecified --prefix "$PWD/first" >/dev/null
prefix="$(pwd -P)/moved here"
mv first "$prefix"
HARNESS=$prefix/bin/harness

expect_equal "$(find "$prefix" -type l)" ""
for folder in "$SOURCE_DIR/" "$BINARY_DIR/" "$PWD/first"; do # which may be gone later
  expect_no_text "$prefix/include" "$folder" -rIl
  expect_no_text "$prefix/lib" "$folder" -rIl
done
for file in share/man/man1/harness.1 share/doc/harness/{LICENSE,docs/backends.md} \
  share/harness/{scaffold/cuda/backend.cu,cuda_common/include/harness/cuda.cuh}; do
  [[ -s $prefix/$file ]] || fail "$file was not installed"
done

expect_exit 0 list
expect_equal "$(grep -E '^[^ ]|cannot run here' stdout.txt)" "$built"
expect_text stdout.txt "file: $prefix/lib/harness/libcpu_openmp.so"

expect_working_scaffold mine mine
expect_text mine/build/CMakeCache.txt "harness_DIR:PATH=$prefix/lib/cmake/harness"

# pkg-config escapes spaces for a shell, which `read` undoes.
# shellcheck disable=SC2162
read -a flags < <(PKG_CONFIG_PATH=$prefix/lib/pkgconfig pkg-config --cflags harness)
"$1" "${flags[@]}" -shared -fPIC mine/backend.c -o libmine.so
HARNESS_PLUGIN_PATH=$PWD expect_exit 0 list mine
expect_text stdout.txt "primitives: reduce scan fold saxpy"
