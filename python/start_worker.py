"""The script that the harness gives to an interpreter: start_worker.py LIBRARY BACKEND.py"""

import sys

from harness_worker.serve import serve

sys.exit(serve(library=sys.argv[1], path=sys.argv[2]))
