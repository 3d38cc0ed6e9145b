"""The version. It is written here because pre-commit installs from a clone without tags."""

__version__ = "0.2.0"
