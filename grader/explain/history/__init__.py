"""Tells how a failure came about: the few steps of its run that made the wrong value.

`dependencies.py` reads a recording for what each step read and wrote, with the source's `outline.py`
and an `evaluation.py` of its `expressions.py`. `starts.py` finds the step at which the failure shows,
`wrong_part.py` narrows its value down, and `trail.py` finds the step that made that part. `slicing.py`
follows the failure back, `choice.py` picks the steps to show, and `words.py` says them.
"""
