"""The graph beside the text."""
