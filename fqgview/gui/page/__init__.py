"""Shows pages of rows: the thread, its summary, details, the digest and raw source."""
