"""Mail as its writer formatted it, in blocks that both the window and the exports draw."""
