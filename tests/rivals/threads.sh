#!/usr/bin/env bash
# Every CPU backend gets the same CPUs and threads, whatever OpenMP's variables say.
# shellcheck source=tests/e2e.sh
source "$SOURCE_DIR/tests/e2e.sh"

unset "${!OMP_@}"
export OMP_WAIT_POLICY=passive # spinning threads would crawl while other tests share the cores
cpus=$(nproc)
cat >threads.ini <<INI
[saxpy]
primitive = saxpy
type = f32
size = 2^20
samples = 1
warm_up = 0
backends = $1, cpu_openmp, cpu_vendor:omp, cpu_vendor:pstl, cpu_vendor:openblas
INI

fact() {
  cells "$1/environment.csv" value "key=$2"
}

# threads_in RUN [COLUMN=VALUE]... prints each different `threads` of the rows that ran.
threads_in() {
  cells "$1/results.csv" params status=ok "${@:2}" | grep -o 'threads=[0-9]*' | sort -u | xargs
}

# expect_threads COUNT [VARIABLE=VALUE]...
expect_threads() {
  rm -rf run
  env "${@:2}" "$HARNESS" threads.ini --out run >stdout.txt 2>stderr.txt || fail "$(cat stderr.txt)"
  expect_equal "$(fact run backend.census.census)" "$1 threads on $cpus CPUs"
  expect_equal "$(fact run host.backend_threads)" "$1"
  expect_equal "$(fact run backend.cpu_openmp.threads)" "$1"
  expect_equal "$(threads_in run variant=omp)" "threads=$1"
  # With dozens of CPUs, OpenBLAS reaches its build's limit.
  (($1 > 32)) || expect_equal "$(threads_in run)" "threads=$1"
}

expect_exit 0 threads.ini --out plain
all=$(fact plain host.threads)

expect_threads "$all" OMP_PROC_BIND=true
expect_text stderr.txt "OMP_PROC_BIND is ignored"
expect_threads "$all" OMP_PLACES=threads OMP_DYNAMIC=true OMP_MAX_ACTIVE_LEVELS=0
expect_text stderr.txt "OMP_PLACES is ignored"
expect_threads "$all" OMP_NUM_THREADS=1000 OPENBLAS_NUM_THREADS=1
expect_threads "$all" OMP_NUM_THREADS=many OMP_THREAD_LIMIT=0
expect_threads 1 OMP_NUM_THREADS=1,4 OPENBLAS_NUM_THREADS=2
expect_threads 1 OMP_NUM_THREADS=64 OMP_THREAD_LIMIT=1

# A row records the threads that were started, beside those that were asked for.
OMP_THREAD_LIMIT=1 expect_exit 0 threads.ini --out asked --set size=512 \
  --set 'backends=cpu_openmp, cpu_vendor:omp' --set cpu_openmp.threads=64 --set cpu_vendor.threads=3
expect_equal "$(threads_in asked backend=cpu_openmp)" threads=2
expect_equal "$(threads_in asked backend=cpu_vendor)" threads=3
expect_equal "$(cells asked/results.csv requested_params backend=cpu_openmp)" "isa=auto;threads=64"

if ((all > 1)); then
  OMP_NUM_THREADS=1 expect_exit 2 threads.ini --resume --out plain
  expect_text stderr.txt "another number of threads"
fi
expect_exit 0 threads.ini --resume --out plain
