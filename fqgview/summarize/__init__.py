"""Ranks the sentences of a graph."""
