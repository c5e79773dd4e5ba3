#!/usr/bin/env bash
# A size that does not fit costs its own row, and rivals that do not fit together take turns.
# shellcheck source=tests/e2e.sh
source "$SOURCE_DIR/tests/e2e.sh"

cat >large.ini <<INI
[defaults]
primitive = reduce
op = sum
type = i32
samples = 1
[large]
backends = $1, cpu_openmp
size = 2^44, 2^25, 1000
INI
expect_exit 0 large.ini --out large
expect_equal "$(cells large/results.csv status | xargs)" "skipped skipped skipped ok ok ok"
cells large/results.csv detail >details.txt
expect_text details.txt "needs 128 TiB of host memory"
expect_text details.txt "need 178 MiB of device memory, and 96 MiB is free"
cells large/results.csv flags | grep sequential && fail "nothing had to wait"
expect_exit 1 large.ini --strict

# The input and the probe take 256 MiB, and each backend's copy 130 MiB.
cp "$BINARY_DIR/lib/harness/libcpu_openmp.so" twin.so
SLURM_MEM_PER_NODE=480 expect_exit 0 large.ini --out turns \
  --set 'backends=cpu_openmp, twin=./twin.so' --set 'size=2^25, 2^26, 1000'
expect_equal "$(cells turns/results.csv status | xargs)" "ok ok skipped skipped ok ok"
expect_equal "$(cells turns/results.csv flags n=33554432 | grep -c sequential)" 2
cells turns/results.csv flags n=1000 | grep sequential && fail "a small case had to wait"

# Workers that `launches` has restarted still count.
cat >again.ini <<'INI'
[defaults]
backends = cpu_openmp
primitive = reduce
type = i32
size = 2^25
samples = 2
[relaunched]
launches = 2
[both]
backends = twin=./twin.so, cpu_openmp
INI
SLURM_MEM_PER_NODE=480 expect_exit 0 again.ini --out again
expect_equal "$(cells again/results.csv flags experiment=both | grep -c sequential)" 2

SLURM_CPUS_PER_TASK=1 expect_exit 0 large.ini --out one --set backends=cpu_openmp --set size=2^22
[[ $(cells one/results.csv params) == *threads=1 ]] || fail "the limit on CPUs was ignored"
