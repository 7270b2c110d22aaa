"""Rules on the source code."""
