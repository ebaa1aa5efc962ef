"""Turns one body into zones: own text, quotes, attributions, signatures and the like."""
