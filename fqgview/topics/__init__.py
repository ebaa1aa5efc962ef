"""Gives each sentence of a graph a topic."""
