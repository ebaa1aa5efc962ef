"""Turns analyses into what is shown: rows, wording, colours and the layout of the graph."""
