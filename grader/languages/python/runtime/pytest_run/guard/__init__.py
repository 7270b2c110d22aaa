"""Withholds a pass that a test has not earned."""
