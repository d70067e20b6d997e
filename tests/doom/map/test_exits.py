"""The ways in which a map can end."""

import pytest

from bspforge._doom.map.entries import load_maps
from bspforge._doom.map.exits import find_exits
from bspforge._doom.map.model import Map
from mapkit import corridor, pack_wad


@pytest.mark.parametrize(
    ("game", "port", "name", "line", "sector", "thing", "expected"),
    [
        ("doom", "doom", "MAP01", 0, 0, 16, ((), (), (), False)),
        ("doom", "doom", "MAP01", 11, 11, 88, ((3,), (1,), (0,), False)),
        ("doom", "doom", "E2M8", 197, 0, 16, ((), (), (0,), False)),
        ("doom", "doom", "E1M8", 0, 0, 3003, ((), (), (), False)),
        ("doom", "boom", "MAP01", 197, 4096 + 64, 1, ((3,), (), (), False)),
        ("doom", "mbf21", "MAP01", 0, 4096 + 64, 1, ((), (1,), (), False)),
        ("doom", "others", "MAP01", 5000, 0, 1, ((), (), (), True)),
        ("heretic", "heretic", "E3M8", 105, 11, 7, ((3,), (), (), False)),
        ("strife", "strife", "MAP09", 51, 0, 71, ((3,), (), (0,), False)),
        ("hexen", "hexen", "MAP01", 74, 0, 1, ((3,), (), (), False)),
        ("hexen", "hexen", "MAP01", 80, 0, 1, ((), (), (), True)),
    ],
)
def test_exits(tmp_path, game, port, name, line, sector, thing, expected):
    drawing = corridor(2, hexen=game == "hexen")
    drawing.lines[3].special, drawing.sectors[1].special = line, sector
    drawing.things.append((32, 32, 0, thing))
    (path := tmp_path / "map.wad").write_bytes(pack_wad(drawing.lumps(name)))
    exits = find_exits(Map(load_maps(path, None)[0]), game, (port,))
    assert (exits.linedefs, exits.sectors, exits.things, exits.uncertain) == expected
