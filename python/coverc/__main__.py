"""The `coverc` command, in a process that is first made like the native program's."""

import os
import signal
import sys

from ._native import run_command_line


def main() -> None:
    """Runs the command, and ends the process."""
    # Python's handler only takes note of Ctrl-C, for an interpreter that will not run again.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    if sys.platform != "win32":
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    # No file that the command opens may take the place of a closed stdin, stdout or stderr.
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= 2:
        pass
    os.close(descriptor)
    run_command_line(["coverc", *sys.argv[1:]])


if __name__ == "__main__":
    main()
