# shellcheck shell=bash
# What the tests of false times share. Each sets `backend` to its plugin's name.
# shellcheck source=tests/e2e.sh
source "$SOURCE_DIR/tests/e2e.sh"
export HARNESS_PLUGIN_PATH=$BINARY_DIR/tests/timing
backend=

# run_case EXIT BACKENDS SETTING... leaves the run in the folder `run`.
run_case() {
  rm -rf run
  printf '%s\n' "[case]" "backends = $2" "warm_up = 0" "${@:3}" >case.ini
  expect_exit "$1" case.ini --out run --quiet
}

# loses_rows VARIANT DETAIL SETTING... Each of the variant's rows has no time and has this detail,
# and those of `honest` beside it are ok.
loses_rows() {
  echo "$1"
  run_case 1 "$backend:$1, $backend:honest" "samples = 10" "${@:3}"
  expect_equal "$(cells run/results.csv status variant=honest | sort -u)" ok
  expect_equal "$(cells run/results.csv median_us "variant=$1" | sort -u)" ""
  cells run/results.csv detail "variant=$1" >details.txt
  expect_equal "$(grep -vF -- "$2" details.txt)" ""
}

# fails_check VARIANT DETAIL ONLY
fails_check() {
  expect_exit 1 check "$backend:$1" --quick --only "$3"
  expect_text stdout.txt "$2"
}

# loses_most_rows SETTING... `rare_race` keeps at most 5% of its rows.
loses_most_rows() {
  run_case 1 "$backend:rare_race" "samples = 1" "$@"
  cells run/results.csv status >statuses.txt
  local rows wrong
  rows=$(wc -l <statuses.txt)
  wrong=$(grep -c wrong statuses.txt)
  echo "rare_race lost $wrong of $rows rows"
  ((100 * wrong >= 95 * rows)) || fail "too few"
}
