"""Splits a spec's public suites from its hidden ones, where they have files in common."""
