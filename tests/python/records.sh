#!/usr/bin/env bash
# What a run records of a Python backend; parameters, shards and resuming.
source "$SOURCE_DIR/tests/python/common.sh"

cp "$here/every_task.py" .
write_sums sums.ini every_task.py
printf '%s\n' 'every_task.unroll = auto, 2' 'every_task.mode = fast' >>sums.ini
options=(--set 'size=10,20' --set max_time=10ms)

expect_exit 0 list every_task.py
expect_text stdout.txt "every_task.unroll = auto  (auto, 1 to 8)"
expect_text stdout.txt "every_task.mode = slow  (fast, slow)"
expect_text stdout.txt "a new array"

expect_exit 0 sums.ini "${options[@]}" --out run
expect_equal "$(cells run/results.csv params n=10 | xargs)" "mode=fast;unroll=4 mode=fast;unroll=2"
expect_text run/backends.log "finished in mode fast"
fact() {
  cells run/environment.csv value "key=backend.every_task.$1"
}
numpy_version=$("$HARNESS_PYTHON" -c 'import numpy; print(numpy.__version__)')
expect_equal "$(fact interpreter)" "$HARNESS_PYTHON"
expect_equal "$(fact library.numpy)" "$numpy_version"
expect_equal "$(fact library.typing)" ""
expect_equal "$(fact answer)" 42
[[ $(fact python) == CPython\ 3.* && $(fact hash) == 0x* && $(fact empty_call_us) == *[1-9]* ]] ||
  fail "a fact is missing: $(cat run/environment.csv)"
expect_text run/report.html "every_task backend ran in CPython"

for shard in 1 2; do
  expect_exit 0 sums.ini "${options[@]}" --shard $shard/2 --out shard$shard
  expect_equal "$(cells shard$shard/results.csv status | xargs)" "ok ok"
done

cp run/results.csv whole.csv
head -n 3 whole.csv >run/results.csv
expect_exit 0 sums.ini "${options[@]}" --out run --resume
expect_equal "$(cells run/results.csv status | xargs)" "ok ok ok ok"
head -n 3 whole.csv >run/results.csv
echo "# an edit" >>every_task.py
expect_exit 2 sums.ini "${options[@]}" --out run --resume
expect_text stderr.txt "a plugin has changed"
