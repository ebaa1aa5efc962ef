"""A mail reader for long threads. Scripts use `fqgview.api`."""
