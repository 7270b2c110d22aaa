"""Lets a program draw with no display, and keeps what it drew."""
