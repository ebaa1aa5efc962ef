"""Shows pages of rows: the thread, its summary, a passage, the digest and raw source."""
