"""Trains and scores the methods on the BC3 corpus."""
