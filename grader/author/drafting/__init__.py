"""Private. Plays a reference, and drafts a spec and a model from what it prints.

All of it is guesswork, so a draft grades nobody until its author has finished it.
"""
