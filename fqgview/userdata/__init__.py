"""What the user made, which cannot be rebuilt from the mail."""
