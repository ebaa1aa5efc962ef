"""Turns folders into conversations: the index, threading and search."""
