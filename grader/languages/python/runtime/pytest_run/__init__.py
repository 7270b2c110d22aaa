"""Runs pytest on a course's tests. `session.py` starts it, with the plugins that lie here."""
