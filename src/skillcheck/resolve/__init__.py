"""What a reference resolves to: bind it to a scope, look it up there, and decide.

Nothing here makes a message, and nothing here excuses an absence: that is for the explainers.
"""
