#!/usr/bin/env bash
# A Numba kernel on CUDA, launched as docs/python.md says, does its work inside the clock.
source "$SOURCE_DIR/tests/python/common.sh"
need_device "$here/numba_saxpy.py"

cp "$here/numba_saxpy.py" .
printf '%s\n' '[saxpy]' 'primitive = saxpy' 'type = f64' 'size = 2^16' 'samples = 6' \
  'backends = ./numba_saxpy.py' >saxpy.ini
expect_exit 0 saxpy.ini --out run
expect_all_ok run numba_saxpy
