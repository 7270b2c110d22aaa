"""Picks the program or the project from among one student's files. Start at `choose.py`."""
