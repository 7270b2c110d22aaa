"""Reads a pytest or unittest suite from its text, without running it."""
