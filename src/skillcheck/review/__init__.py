"""The prose that no rule can judge: a model proposes, and this package checks and remembers."""
