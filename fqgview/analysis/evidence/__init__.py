"""What the learned models know about each sentence: its place in the graph, its words and its form."""
