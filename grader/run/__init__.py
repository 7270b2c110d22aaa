"""Private. Builds a submission and plays it in a sandbox; what comes out is transcripts."""
