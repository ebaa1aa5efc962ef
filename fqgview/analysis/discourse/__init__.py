"""Finds what sentences do in a conversation: its ask, its outcome, its requests and what stays open."""
