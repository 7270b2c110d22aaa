"""Private. What is found and stored, and how it becomes a score."""
