#!/usr/bin/env bash
# The command line of `harness check`, its exit statuses, and the files that it writes.
# shellcheck source=tests/e2e.sh
source "$SOURCE_DIR/tests/e2e.sh"
plugin=$BINARY_DIR/tests/check/libfaulty.so

# refused TEXT ARGUMENT...
refused() {
  expect_exit 2 check "${@:2}"
  expect_text stderr.txt "$1"
}

expect_exit 0 check --help
expect_text stdout.txt "--full"
refused "give a backend"
refused "harness check --help" cpu_openmp --thorough
refused "did you mean \`cpu_openmp\`" cpu_opnmp
refused "did you mean \`tuned\`" cpu_openmp:tunde
refused "did you mean \`scan\`" cpu_openmp --only sacn
refused "not both" cpu_openmp --quick --full
refused "is not a time" cpu_openmp --timeout soon
refused "being checked" cpu_openmp --set cuda.device=0
refused "threads" cpu_openmp --set cpu_openmp.thraeds=2
refused "one value" cpu_openmp --set cpu_openmp.threads=1,2
refused "write --set" cpu_openmp cpu_openmp.threads=2

# Nothing to check is no pass, and a backend that cannot run says so.
expect_exit 1 check "$plugin:sound" --only i32
expect_text stdout.txt "supports none"
expect_text stderr.txt "nothing could be checked"
expect_exit 1 check cpu_openmp --only reduce,affine
mkdir absent
echo "no such compiler" >absent/libmissing.absent
HARNESS_PLUGIN_PATH=$PWD/absent expect_exit 1 check missing
expect_text stdout.txt "cannot run here: not built: no such compiler"
HARNESS_PLUGIN_PATH=$PWD/absent expect_exit 0 check missing cpu_openmp --quick --only fold,int
expect_text stdout.txt "cannot run here"

# A glob chooses variants, and a fault costs only its own.
expect_exit 1 check "$plugin:[ce]*s" "$plugin:sound" --quick --only fold --only sum,max
expect_equal "$(grep -cE '^faulty:(crashes|exits) +FAILED' stdout.txt)" 2
grep -qE '^faulty:sound +passed' stdout.txt || fail "$(cat stdout.txt)"
expect_text stderr.txt "2 of 3 variants failed"

# A bare name is every variant. None fails at sizes that the parameter spares.
expect_exit 0 check "$plugin" --quick --only reduce,min --set faulty.from=1e9
expect_equal "$(grep -c passed stdout.txt)" \
  "$(grep -c '\] = {"' "$SOURCE_DIR/tests/check/faulty.c")"

# The experiment keeps the parameters and an awkward path, and a second check overwrites nothing.
mkdir "a, b; #c" elsewhere
cp "$plugin" "a, b; #c"
rm -r reports
for _ in 1 2; do
  expect_exit 1 check "./a, b; #c/libfaulty.so:nan_output" --only reduce,sum --set faulty.from=777
done
expect_text stdout.txt "n = 777,"
experiments=("$PWD"/reports/check/[0-9]*/failure-1.ini)
expect_equal "${#experiments[@]}" 2
(cd elsewhere && expect_exit 1 "${experiments[0]}" --out again --quiet)
expect_equal "$(cells elsewhere/again/results.csv status params=from=777)" wrong

# Where nothing can be saved, the experiment is still printed.
rm -r reports
touch reports
expect_exit 1 check "$plugin:nan_output" --only reduce,sum
expect_text stdout.txt "was not saved"
expect_text stdout.txt "    primitive = reduce"

# A wrapper's verdict counts.
printf '%s\n' '"$@"' 'exit 9' >wrapper.sh
expect_exit 0 check "$plugin:sound" --quick --only saxpy --wrap env
expect_exit 1 check "$plugin:sound" --quick --only saxpy --wrap "sh wrapper.sh"
expect_text stderr.txt "ended with a failure"
