"""The views of one open conversation."""
