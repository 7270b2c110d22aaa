"""The importers: a file or a few for each format that courses keep their tests in."""
