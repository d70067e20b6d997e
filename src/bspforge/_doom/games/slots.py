"""The order of Doom's things in the engine's table, by which DEHACKED names them."""

from functools import cache

from bspforge._doom.games.rows import numbers_in

PLAYER_SLOT = 1

# Each slot's number in a map; 0 where it has none. Boom's and MBF's follow Doom's 137.
_NUMBERS = """
0 3004 9 64 0 66 0 0 67 0 65 3001 3002 58 3005 3003 0 69 3006 7 68 16 71 84 72 88 89 87 0 0 2035
0 0 0 0 0 0 0 0 0 0 14 0 2018 2019 2014 2015 5 13 6 39 38 40 2011-2013 2022-2026 2045 83 2007 2048
2010 2046 2047 17 2008 2049 8 2006 2002 2005 2003 2004 2001 82 85 86 2028 30-33 37 36 41-46 55-57
47 48 34 35 49-53 59-63 22 15 18 21 23 20 19 10 12 28 24 27 29 25 26 54 70 73-81
5001 5002 888 0 0 2016 2017
"""


@cache
def slot_numbers() -> dict[int, int]:
    """For each slot whose thing can be placed in a map, its number."""
    return {slot: number for slot, number in enumerate(numbers_in(_NUMBERS), 1) if number}
