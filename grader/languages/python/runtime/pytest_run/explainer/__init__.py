"""Says what a failed assertion compared, and which value was the student's."""
