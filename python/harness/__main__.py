"""The `harness` command that pip installs. It becomes the real program."""

import os
import signal
import sys

from harness import PREFIX


def main() -> None:
    if not os.environ.get("HARNESS_PYTHON"):
        os.environ["HARNESS_PYTHON"] = sys.executable
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and exec would keep that
    program = str(PREFIX / "bin" / "harness")
    os.execv(program, [program if __name__ == "__main__" else sys.argv[0], *sys.argv[1:]])


if __name__ == "__main__":
    main()
