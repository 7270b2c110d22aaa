"""Takes the builds in the tests' shared cache to be whole, without reading them for each grading.

A test that damages a build has a cache of its own, where they are checked as usual.
"""

from unittest import mock

from grader.run import prebuilt
from grader.run.prebuilt import _is_whole

MARKER = "never-damaged"


def _exists_or_is_whole(folder):
    return folder.exists() if folder.with_name(MARKER).exists() else _is_whole(folder)


trusting = mock.patch.object(prebuilt, "_is_whole", _exists_or_is_whole)
