"""Makes what a student steps through in their report, from the recording of a failing run.

`choice` picks the few failures that get one, and `moments` picks and tells the steps, with the
variables of `variables` and the output of `screen`.
"""
