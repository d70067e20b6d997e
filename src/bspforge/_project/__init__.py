"""A team's project: bspforge.toml, and `make`, which turns its sources into the release."""
