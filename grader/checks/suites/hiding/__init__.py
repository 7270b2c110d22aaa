"""Splits a spec's public suites from its hidden ones, where they have files in common.

`split` takes hidden tests out by their text: `reach` finds whole files, and `splitter`, `needs` and
`cutting` cut up the shared ones. `public_data` and `trials` then settle the files that no suite lists.
`public_files` applies all that to the students' copy, and `shown_files` to a class's reports.
"""
