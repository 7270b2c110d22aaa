"""Tells wording from a wrong answer, by evidence and never by spelling.

`answer_key` finds the answers in the spec's games. `matching` looks for them in a program's
output, `replies` weighs what else it printed, and `labels` finds the changes that are only wording.
`rewording` finds the other changes of words, `own_words` gathers the evidence on them, and `policy`
weighs it. `judge` puts these steps together.
"""
