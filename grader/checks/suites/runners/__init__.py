"""A file for each tool that runs a course's tests. `table.py` lists them."""
