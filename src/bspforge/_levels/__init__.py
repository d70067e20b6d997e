"""What works on a level of any game: telling whose it is, and opening, checking and exporting it.

Only this package and the command line know all three games. A game's code is imported when one of
its levels is met: each game's takes some 50 ms, and numpy, which few Doom jobs need, 100 ms more.
"""
