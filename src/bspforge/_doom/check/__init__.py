"""Checking maps against the engine: views, limits and faults."""
