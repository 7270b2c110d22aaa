"""Recognises zip, tar and compressed files, and lists them in memory."""
