"""Reads and compiles a JUnit suite. The classes in `junit/` start JUnit and report its events."""
