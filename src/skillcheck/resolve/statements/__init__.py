"""What else a sentence says of a reference: that it is absent, generated, printed or limited."""
