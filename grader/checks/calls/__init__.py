"""The engine for `calls`: what is called, what is due, and what a wrong answer is told."""
