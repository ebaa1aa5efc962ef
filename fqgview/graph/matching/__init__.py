"""Traces quoted text to the message that first had it."""
