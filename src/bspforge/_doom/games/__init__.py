"""Facts about each game and port: specials, things and limits."""
