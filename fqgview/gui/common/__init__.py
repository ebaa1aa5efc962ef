"""Widgets, colours and settings that several parts of the window use."""
