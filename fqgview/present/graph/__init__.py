"""Lays a graph out, and turns it into shapes that the window and the exports draw."""
