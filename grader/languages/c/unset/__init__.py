"""Finds what a C or C++ program may use before it is set. Start at `analysis.py`.

Where the syntax leaves any doubt, the answer is "it may". That costs only time, since runs decide.
"""
