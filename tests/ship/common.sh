# shellcheck shell=bash
# What the tests in this folder start with.
source "$SOURCE_DIR/tests/e2e.sh"

need_program() {
  command -v "$1" >/dev/null || skip "$1 is not installed"
}

# expect_all_ok RUN BACKEND: the run in that folder has rows for the backend, all of them ok.
expect_all_ok() {
  expect_equal "$(cells "$1/results.csv" status "backend=$2" | sort -u)" ok
}

# write_sum FILE BACKENDS writes an experiment with one small case.
write_sum() {
  printf '[sum]\nprimitive = reduce\nsize = 1000\nsamples = 5\nbackends = %s\n' "$2" >"$1"
}

# new_backend ARGUMENT... writes a project, and leaves the commands that it printed in `steps`.
new_backend() {
  expect_exit 0 new-backend "$@"
  mapfile -t steps < <(sed -n 's/^  //p' stdout.txt)
  expect_equal "${#steps[@]}" 3
}

# run_step NUMBER [OPTIONS] pastes one of those commands, counted from 1, into a shell.
run_step() {
  local command="${steps[$1 - 1]} ${2:-}"
  bash -c "$command" >step.txt 2>&1 || fail "$command:"$'\n'"$(cat step.txt)"
}

# expect_working_scaffold FOLDER NAME
expect_working_scaffold() {
  new_backend "$1"
  run_step 1
  expect_no_text step.txt warning -i
  run_step 2 --quick
  run_step 3 "--set size=1000 --set samples=5 --out beside-$2"
  expect_all_ok "beside-$2" "$2"
  expect_all_ok "beside-$2" cpu_openmp
  expect_text "beside-$2/report.html" "$2"
}
