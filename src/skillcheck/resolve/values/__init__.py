"""What the text says that a name, a setting or a version equals."""
