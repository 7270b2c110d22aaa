"""Importing this does the work that each `grader` command begins with, for `forked_command.py`."""

import functools
import gc
import importlib
import multiprocessing.popen_fork  # noqa: F401
import pkgutil

import shared_listings
import trusted_builds
from werkzeug.serving import BaseWSGIServer

import grader
from grader.batch.cache import engine_digest
from grader.checks.loading import load_spec
from grader.languages import LANGUAGES
from grader.report.html import environment
from grader.run.prebuilt import engine_stamp

# These run in other processes, or need Dask.
LEFT_OUT = ("__main__", ".runtime", ".cluster")

for module in pkgutil.walk_packages(grader.__path__, "grader."):
    if not any(part in module.name for part in LEFT_OUT):
        importlib.import_module(module.name)
for page in environment().list_templates(["html"]):
    environment().get_template(page)
for language in LANGUAGES.values():
    language.highlighter()
    language.grammar.load()
engine_stamp()
engine_digest()
load_spec("pyramid")
shared_listings.sharing.start()
trusted_builds.trusting.start()

# The marking server would take up to half a second to notice that it should end.
BaseWSGIServer.serve_forever = functools.partialmethod(BaseWSGIServer.serve_forever, 0.02)
# Or each fork's first collection would copy all of these objects' pages.
gc.freeze()
