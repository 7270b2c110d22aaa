"""Private. Helps an instructor write a spec, prove it, and package it."""
