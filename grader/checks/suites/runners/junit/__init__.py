"""Runs JUnit. Start at `runner.py`."""
