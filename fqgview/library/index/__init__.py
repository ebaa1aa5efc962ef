"""The SQLite index of the mail, and keeping it up to date."""
