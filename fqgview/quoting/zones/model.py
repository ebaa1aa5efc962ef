"""The kinds of text in a message body."""

from fqgview.quoting.lines import BOILERPLATE, Zone

__all__ = ["BOILERPLATE", "Zone"]
