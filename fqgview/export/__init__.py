"""Turns analysed conversations into files."""
