"""The editors' settings, and installing them."""
