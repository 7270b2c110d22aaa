"""Names the common mistakes of beginners.

A mistake is named only if the source has its shape, the recording shows that it happened in the
failing run, and the wrong output depends on it. `table.py` lists them. `evidence.py` gives each finder
the run, and `moment.py` the values at one step of it.
"""
