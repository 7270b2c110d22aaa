"""How a language's runtime is asked to keep what a program draws."""

SETTING = "GRADER_PICTURES"
"""The variable that asks for it. It holds the number of moves that will be typed."""
FILE = ".grader-pictures"
"""Where the runtime leaves the pictures, as JSON."""
MAX_BYTES = 16 << 20
MORE_SECONDS, MORE_MEMORY_MB = 10, 256
"""Added to the limits, since keeping pictures is not the student's doing."""
