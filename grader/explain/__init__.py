"""Private. Puts failures into words, and names their causes. It never changes a mark.

Start at `diagnosis.py`. In these modules, `failed` is a `FailedRun`, `played` is a transcript, and
`run` is the recorded run: its `Dependencies`, or in `causes/` its `Evidence`.
"""
