"""What a program draws, for a person to look at. Tests are run again for it, so it moves no mark."""
