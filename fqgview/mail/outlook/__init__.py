"""Outlook items, from .msg, .pst or winmail.dat, rewritten as ordinary mail."""
