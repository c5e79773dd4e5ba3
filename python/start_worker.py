"""The script that the harness gives to an interpreter: start_worker.py LIBRARY BACKEND.py

Any Python 3 must be able to parse this file, so that an old one can say that it is too old."""

import ctypes
import os
import sys

if sys.version_info < (3, 10):
    reason = "{} is Python {}.{}; set HARNESS_PYTHON to one of 3.10 or later"
    reason = reason.format(sys.executable, *sys.version_info)
    sys.exit(ctypes.CDLL(sys.argv[1]).python_serve_nothing(os.fsencode(reason)))
else:
    from harness_worker.serve import serve

    sys.exit(serve(library=sys.argv[1], path=sys.argv[2]))
