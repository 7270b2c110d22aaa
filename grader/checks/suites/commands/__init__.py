"""Builds and commands in a workspace: what the runners of outside tools share."""
