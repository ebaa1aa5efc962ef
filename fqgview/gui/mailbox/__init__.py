"""The open folders: their index, the conversation list and the digest."""
