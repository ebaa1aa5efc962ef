"""Joins messages into conversations."""
