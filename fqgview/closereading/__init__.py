"""Has a language model on the user's own machine read a thread, and pick sentence numbers."""
