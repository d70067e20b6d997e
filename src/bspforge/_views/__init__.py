"""A level as vanilla's renderer and player meet it."""
