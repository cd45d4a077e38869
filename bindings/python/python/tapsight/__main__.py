"""The `tapsight` command."""

import signal
import sys
from pathlib import Path

from . import _native

# A play-test's players get a bare environment, in which this package may not be on the path.
AGAIN = "import sys; sys.path.insert(0, sys.argv.pop(1)); from tapsight.__main__ import main; sys.exit(main())"


def main() -> int:
    # Python's own handler would wait for the native call to return.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    command = [sys.executable, "-c", AGAIN, str(Path(__file__).absolute().parents[1])]
    return _native.run_command(sys.argv, command, _native.__file__)


if __name__ == "__main__":
    sys.exit(main())
