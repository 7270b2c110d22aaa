"""Private. What a source file says, read with a real parser."""
