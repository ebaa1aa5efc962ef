"""What a reader does with an analysed conversation: marks, focus, questions, topic edits."""
