"""An OZONE world as a Scene."""
