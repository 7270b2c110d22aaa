"""Moves a course in: a file for each format that courses keep their tests in, and a table of them."""
