"""OZONE worlds: their text, their assets, and their geometry as the engine has it."""
