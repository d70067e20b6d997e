"""Edits that bring a map's views within the renderer's limits, each proven by counting again."""
