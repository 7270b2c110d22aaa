"""Runs check50. Start at `runner.py`."""
