"""The work that the window hands to other processes.

The window imports these modules only to name their functions, so the engine is imported inside each.
"""
