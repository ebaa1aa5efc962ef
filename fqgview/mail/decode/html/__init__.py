"""Turns HTML into the text that its reader saw, with spans for its formatting."""
