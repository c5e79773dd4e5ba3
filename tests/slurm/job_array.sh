#!/usr/bin/env bash
# Started by `run`, once Slurm is up.
source "$SOURCE_DIR/tests/e2e.sh"
[[ ${SLURM_CONF:-} && $(scontrol show config) =~ ClusterName\ +=\ test$'\n' ]] ||
  fail "this is for the test's own cluster: start tests/slurm/run"

out="Ann's \$5 study"
submit() {
  "$SOURCE_DIR/examples/slurm_array.sh" "$@" >stdout.txt 2>stderr.txt
}

await_jobs() {
  local deadline=$((SECONDS + 300))
  while [[ $(squeue --noheader) ]]; do
    ((SECONDS < deadline)) || fail "jobs are still queued:"$'\n'"$(squeue)"
    sleep 1
  done
}

rows() {
  for shard in "$out"/shard-*; do
    cells "$shard/results.csv" row status=ok
  done | sort -n
}

cat >"my sums.ini" <<'END'
[sums]
primitive = reduce, scan
size      = 2^10..2^16 x4
backends  = cpu_openmp, example
END
study=("my sums.ini" 3 "$out" --time=5 -- --set "max_time = 0.1s")

submit "my sums.ini" 9 "$out" && fail "nine shards were taken for eight cases"
expect_text stderr.txt "fewer cases"
submit "my sums.ini" 3 "$out" -- --set sise=1 && fail "a mistake was queued"
expect_text stderr.txt "did you mean"
expect_equal "$(squeue --noheader)" ""

# With the partition down nothing starts, so one task can be cancelled before it does.
scontrol update PartitionName=all State=DOWN
submit "${study[@]}" || fail "$(cat stderr.txt)"
scancel "$(awk '{ print $2 }' stdout.txt)_2"
scontrol update PartitionName=all State=UP
await_jobs
[[ ! -e $out/shard-2 ]] || fail "the cancelled shard ran"
grep -i "shard" "$out/report/summary.md" | grep -i "missing" | grep -w 2 ||
  fail "the report does not say that shard 2 is missing"
cp "$out/shard-1/results.csv" finished.csv

submit "${study[@]}" || fail "$(cat stderr.txt)"
await_jobs
expect_equal "$(rows)" "$(seq 16)"
cmp finished.csv "$out/shard-1/results.csv" || fail "a finished shard was run again"
expect_no_text "$out/report/summary.md" missing -i
expect_text "$out/report/report.html" example
expect_equal "$(cells "$out/shard-2/environment.csv" value key=host.threads)" "$(nproc)"
