"""The repository's own Python, resolved without importing it."""
