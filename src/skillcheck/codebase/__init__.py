"""What is true of a tree and its history. Nothing here looks at a claim."""
