"""Turns the shell commands of a course's tests into games and suites. Start at `converter.py`."""
