"""The heights and flats that play can give a map's sectors."""
