#!/usr/bin/env bash
# Medians, rates, speed-ups and flags, on a device whose times are known.
# shellcheck source=tests/e2e.sh
source "$SOURCE_DIR/tests/e2e.sh"
export HARNESS_PLUGIN_PATH=${1%/*}

cat >figures.ini <<'INI'
[defaults]
primitive = reduce
op = sum
type = i32
size = 1000
cache = warm
backends = pretend
max_time = 30s

[rates]
primitive = reduce, scan
size = 1000, 100000
pretend.device = 1

[fastest]
backends = pretend:steady, pretend:hot
baseline = pretend:steady
pretend.cost = 40, 10

[alike]
backends = pretend:hot, twin=pretend:hot
pretend.cost = 40, 10

[best]
backends = pretend:steady
baseline = best(pretend:jittery, pretend:hot)
samples = 20

[clocks]
backends = pretend:steady, pretend:waits, cpu_openmp
samples = 12

[no_baseline]
type = f32
backends = pretend, cpu_openmp
samples = 3

[noisy]
backends = pretend:jittery
max_time = 0.05s

[launches]
launches = 6
INI
expect_exit 0 figures.ini --out run
cell() { cells run/results.csv "$@" | paste -sd ' '; }

rates=(experiment=rates primitive=reduce n=1000)
for column in median_us ci_low_us ci_high_us min_us mean_us rounds; do
  expect_equal "$(cell $column "${rates[@]}")" 10
done
expect_equal "$(cell clock "${rates[@]}")" device
expect_equal "$(cell device "${rates[@]}")" "Pretend 1"
expect_equal "$(cell params "${rates[@]}")" "cost=10;device=1;width=7"
expect_equal "$(cell requested_params "${rates[@]}")" "cost=10;device=1;width=auto"
expect_equal "$(cell gb_per_s experiment=rates n=1000)" "0.4 0.8"
expect_equal "$(cell gelem_per_s experiment=rates n=1000)" "0.1 0.1"
expect_equal "$(cell percent_of_ceiling experiment=rates n=1000)" "40 160"
expect_equal "$(cell flags experiment=rates primitive=reduce)" "in_cache "
expect_equal "$(cells run/environment.csv value 'key=device.Pretend 1.empty_call_us')" 2.000

# `hot` lacks a parameter of the baseline's, so it meets the baseline's fastest row.
expect_equal "$(cell speedup experiment=fastest variant=steady)" "1 1"
expect_equal "$(cell speedup experiment=fastest variant=hot)" "0.25 1"
expect_equal "$(cell speedup_high experiment=fastest variant=hot)" "0.25 1"
expect_equal "$(cell speedup experiment=alike backend=twin)" "1 1"
expect_equal "$(cell flags experiment=fastest variant=hot median_us=10)" "in_cache;throttled"
expect_equal "$(cell baseline experiment=best variant=steady)" pretend:hot
expect_equal "$(cell samples experiment=best)" "20 20 20"

expect_equal "$(cell clock experiment=clocks)" "device host host"
expect_equal "$(cell speedup_basis experiment=clocks)" "kernel call call"
read -r theirs _ ours <<<"$(cell call_us experiment=clocks)"
awk -v ratio="$(cell speedup experiment=clocks backend=cpu_openmp)" \
  "BEGIN { off = ratio * $ours / $theirs - 1; exit off * off > 1e-10 }" ||
  fail "the speed-up across clocks is not the ratio of call times"

expect_equal "$(cell status experiment=no_baseline)" "unsupported ok"
expect_equal "$(cell speedup experiment=no_baseline)" " "
[[ $(cell flags experiment=no_baseline backend=cpu_openmp) == *few_rounds* ]] || fail "no few_rounds"
expect_equal "$(cell flags experiment=noisy)" "in_cache;noisy"

row=$(cell row experiment=launches)
expect_equal "$(cells run/samples.csv launch "row=$row" timing=kernel | uniq | paste -sd ' ')" "1 2 3 4 5 6"
# One process for each device, and five more for the later launches.
expect_equal "$(grep 'opened by' run/backends.log | sort -u | wc -l)" 7

for launches in 1 6; do
  expect_exit 0 figures.ini --only launches --set pretend.device=2 --set launches=$launches \
    --out spread$launches
done
expect_equal "$(cells spread1/results.csv ci_high_us)" 10.5
expect_equal "$(cells spread6/results.csv ci_high_us)" 10

# Each round renews the backend, also where the arrays are too large to move.
expect_exit 0 figures.ini --only rates --set primitive=reduce --set size=2^25 --set samples=7 \
  --strict --out renewed
expect_equal "$(grep 'renewed with [1-9]' renewed/backends.log | sort -u | wc -l)" 7

# However many samples they take, two processes on the host are not told apart by under 3%.
expect_exit 0 figures.ini --only no_baseline --set backends=cpu_openmp,example --set samples=3000 \
  --set primitive=fold --out hosts
read -r low ratio high <<<"$(for column in speedup_low speedup speedup_high; do
  cells hosts/results.csv "$column" backend=example
done | paste -sd ' ')"
awk "BEGIN { exit !($low < $ratio / 1.029 && $high > $ratio * 1.029) }" ||
  fail "$low to $high is too narrow around $ratio"
