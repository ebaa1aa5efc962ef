"""Runs a summarizer and a segmenter on a graph."""
