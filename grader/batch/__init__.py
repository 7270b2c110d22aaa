"""Private. Takes submissions through the stages: in parallel, from cache, and to disk."""
