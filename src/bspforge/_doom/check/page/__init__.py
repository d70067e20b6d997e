"""The report of `bspforge check --html`: one page that needs no other file."""
