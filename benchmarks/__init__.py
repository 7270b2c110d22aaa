"""Measures the grader against a peer and against a floor. Every figure is a ratio from one run."""
