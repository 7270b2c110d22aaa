"""Reads a program's source into facts. A language gives a `Grammar`; the rest is the same for all."""
