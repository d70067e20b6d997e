"""How far a player can get in a map. When in doubt, a player can."""
