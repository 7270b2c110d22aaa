"""Private. Reads a program's output: comparing it, telling answer from wording, and words for the difference."""
