"""Jupyter's notebooks: their cells, and the one Python file that the engine takes them for."""
