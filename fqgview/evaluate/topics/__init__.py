"""Trains and scores the segmenters and the topic labels."""
