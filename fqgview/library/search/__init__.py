"""Parses queries and runs them."""
