"""The Doom engine: its games, maps and trees, and the tools for them."""
