#!/usr/bin/env bash
# A row comes from the plugin file that the run recorded, and from no other.
# shellcheck source=tests/timing/common.sh
source "$SOURCE_DIR/tests/timing/common.sh"

expect_exit 2 list "$HARNESS_PLUGIN_PATH/links_backend.so"
expect_text stderr.txt "does not export harness_backend_v1"

# The wrapper stands for a build that ends just before the second worker starts.
cp "$HARNESS_PLUGIN_PATH/libhost_faults.so" mine.so
cat >rebuild.sh <<SH
[ -e started ] && rm mine.so && cp "$BINARY_DIR/lib/harness/libexample.so" mine.so
touch started
exec "\$@"
SH
printf '%s\n' "[defaults]" "backends = ./mine.so" "primitive = reduce" "size = 10" "samples = 2" \
  "[before]" "cache = warm" "[after]" "launches = 2" >rebuilt.ini
expect_exit 1 rebuilt.ini --out rebuilt --wrap "sh rebuild.sh"
expect_equal "$(cells rebuilt/results.csv status | xargs)" "ok error"
expect_text rebuilt/results.csv "the plugin was rebuilt or removed during the run"

# A file that is written over reaches the worker that has it loaded.
cp "$HARNESS_PLUGIN_PATH/libhost_faults.so" mine.so
"$HARNESS" rebuilt.ini --only before --set warm_up=3s --out overwritten --quiet >/dev/null &
until grep -qs 'hash' overwritten/environment.csv; do sleep 0.02; done
echo >>mine.so
wait $! && fail "the run passed"
expect_text overwritten/results.csv "the plugin was rebuilt or removed during the run"
