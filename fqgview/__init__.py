"""A mail reader for long threads."""
