"""Whole operations, which the window hands to its worker processes.

The window imports these modules only to name their functions, so the engine is imported inside each.
"""
