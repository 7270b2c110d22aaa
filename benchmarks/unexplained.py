"""The `grader` command with no explaining at all: no places, causes, histories, walkthroughs or hints."""

import sys
from unittest import mock

from grader.batch.examine import Examiner
from grader.cli import main

if __name__ == "__main__":
    # Workers are forks, so they have this too.
    with mock.patch.object(Examiner, "_diagnosed", lambda _, best: best.examination):
        sys.exit(main())
