"""Plays a program: at a terminal, in bulk, or one call at a time."""
