"""Decides which nodes of a graph are drawn, and where."""
