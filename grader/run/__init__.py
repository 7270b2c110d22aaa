"""Private. Runs commands in a sandbox and plays games on them. It knows no language."""
