"""The changes that the geometry pass makes to a map and to the traits of its linedefs."""
