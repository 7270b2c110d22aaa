"""The pytest plugin's entry point. Unless `grader_spec` is set, nothing more is even imported."""

from __future__ import annotations  # An old pytest lacks the names of these types.

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini("grader_spec", "the assignment whose rubric items become tests")
    parser.addini("grader_path", "the source file or its folder", default=".")
    parser.addini("grader_seed", "the seed to grade with", default="0")


def pytest_configure(config: pytest.Config) -> None:
    if config.getini("grader_spec"):
        from grader._pytest_items import RubricPlugin

        config.pluginmanager.register(RubricPlugin(config), "grader-rubric")
