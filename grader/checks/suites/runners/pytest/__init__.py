"""Runs pytest and unittest. Start at `runner.py`."""
