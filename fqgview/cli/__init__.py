"""The command line. Each command imports what it needs when it runs, so that the window opens at once."""

from fqgview.cli.running import main, open_window

__all__ = ["main", "open_window"]
