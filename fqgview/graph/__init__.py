"""Turns the messages of one conversation into its fragment quotation graph."""
