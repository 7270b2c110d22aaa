"""Referees: Python code in a spec that plays and judges for itself."""
