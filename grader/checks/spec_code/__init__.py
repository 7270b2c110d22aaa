"""Loads and watches the Python code of a spec, for models and referees."""
