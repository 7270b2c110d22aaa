"""Tells a slip in wording from a wrong answer, by evidence and never by spelling.

`answer_key` finds the answers in the spec's games. `matching` looks for them in a program's
output, `replies` weighs what else it printed, and `slips` asks whether it does so for any input.
"""
