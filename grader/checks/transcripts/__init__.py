"""Tests whose right output is known: scripted ones, and those that the reference answers."""
