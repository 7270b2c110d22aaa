"""Runs a course's doctests, or a notebook's cells, each as a turn."""
