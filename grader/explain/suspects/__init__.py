"""Picks the step of a failing run that the evidence singles out, where no cause or edit is proved.

An `Inquiry` holds all that is known of the failure, and each other file draws one kind of `Sign` from it.
`choice.py` adds up their weights for each statement, and `words.py` says what the heaviest one did.
"""
