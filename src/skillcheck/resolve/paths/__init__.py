"""References to files and folders: paths, links and imports."""
