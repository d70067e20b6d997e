"""A Doom map from above: its export, and the game that plays it in a browser."""
