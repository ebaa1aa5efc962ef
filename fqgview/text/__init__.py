"""Turns prose into sentences, words and stems."""
