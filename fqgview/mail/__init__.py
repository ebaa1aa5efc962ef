"""Turns files on disk into messages with decoded text."""
