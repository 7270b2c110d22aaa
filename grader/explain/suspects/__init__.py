"""Picks the step of a failing run that the evidence singles out, where no cause or edit is proved.

An `Inquiry` holds all that is known of the failure. `roles.py`, `paths.py`, `coverage.py`, `values.py`,
`loop_ends.py`, `surprises.py` and `texts.py` each draw `Sign`s from it. `choice.py` adds up their weights
for each statement, and says what the heaviest one did in the run.
"""
