"""Checking an OZONE world: one module for each kind of fault."""
