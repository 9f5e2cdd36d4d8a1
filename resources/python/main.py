"""Runs in the user's interpreter (3.9 or later), with the standard library only: `python main.py JOB`."""

import sys

if __name__ == "__main__":
    if sys.version_info < (3, 9):  # noqa: UP036
        sys.exit("Python 3.9 or later is needed, and this is " + sys.version.split()[0])
    from workbench_child.jobs import run

    run(sys.argv[1])
