"""Importing this does the work that each `grader` command begins with, for `forked_command.py`."""

import importlib
import pkgutil

import grader.cli
from grader.batch.cache import engine_digest
from grader.report.html import environment

for command in pkgutil.iter_modules(grader.cli.__path__, "grader.cli."):
    importlib.import_module(command.name)
for page in environment().list_templates(["html"]):
    environment().get_template(page)
engine_digest()
