"""Runs GoogleTest, Catch2, doctest and CTest. `test_program.py` has what they share."""
