"""Reads compiled classes, and rewrites them to use our runtime."""
