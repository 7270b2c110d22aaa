"""Private. Transcripts and source become findings, and findings become rubric results."""
