"""References into history: cited lines, commits and pins."""
