"""Small jobs that have nothing to do with claims: bytes, globs, phrases and parsers."""
