"""What the repository's programs and build files accept, read without running them."""
