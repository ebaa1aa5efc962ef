"""Patch series: their versions, their reviews, and whether they were applied."""
