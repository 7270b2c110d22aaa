"""Private. Helps an instructor write a spec, and prove it."""
