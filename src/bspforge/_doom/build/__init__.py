"""Building nodes, blockmap and reject."""
