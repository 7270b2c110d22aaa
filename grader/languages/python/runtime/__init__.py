"""What a student's program runs under. It is copied into the sandbox, and uses the standard library alone."""
