"""The geometry pass: what happens to a level, and is asked of each line, before it is built."""
