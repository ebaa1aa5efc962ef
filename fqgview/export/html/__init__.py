"""Web pages that need nothing else, run nothing and load nothing, and their printable form."""
