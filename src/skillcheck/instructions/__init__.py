"""What the text says. Nothing here looks at the codebase."""
