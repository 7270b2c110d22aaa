"""Private. Stored results become pages, terminal text and files for other tools."""
