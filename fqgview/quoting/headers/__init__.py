"""Finds what introduces a quote: attributions and quoted header blocks."""
