"""Private. What a program draws at random: its kinds, steering it, and judging it."""
