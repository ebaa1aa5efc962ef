"""Tells prose from greetings, signatures, code and boilerplate."""
