"""Private. The small edits that are tried on a wrong program."""
