"""The review's queue, as prompts from which any agent can work, and as JSON."""
