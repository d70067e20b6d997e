"""Opening a level of any kind as a Scene, and exporting it."""
