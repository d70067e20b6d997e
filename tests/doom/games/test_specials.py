"""The table of specials: that it is well formed, and holds what the engines do."""

import subprocess
import sys
from collections import Counter

import pytest

from bspforge._doom.games import specials
from bspforge._doom.games.rows import PARENTS, lineage, numbers_in, read_rows
from bspforge._doom.games.sector_specials import sector_special
from bspforge._doom.games.specials import line_special, line_specials
from bspforge._doom.games.things import thing_types
from mapkit import corridor, pack_wad


def settings(special):
    """The fields that differ from their defaults."""
    defaults = vars(type(special))
    return {field: value for field, value in vars(special).items() if value != defaults.get(field)}


@pytest.mark.parametrize("port", PARENTS)
def test_no_line_special_is_listed_twice(port):
    def listed(origins):
        words = (w for each in origins for row in read_rows(each, "lines") for w in row[0].split())
        return Counter(n for w in words for n in numbers_in(w.split(":")[-1].removesuffix("m")))

    # ZDoom gives some of Hexen's further arguments.
    found = listed(["hexen"]) | listed([port]) if port == "zdoom" else listed(lineage(port))
    assert found == dict.fromkeys(line_specials(port), 1)


@pytest.mark.parametrize(
    ("port", "numbers"),
    [
        ("doom", "1-77 79-84 86-141"),
        ("boom", "1-269"),
        ("mbf", "1-269 271-272"),
        ("mbf21", "1-269 271-272 1024-1026"),
        ("id24", "1-269 271-272 1024-1026 2048-2098"),
        ("heretic", "1-77 79-84 86-107"),
        ("strife", "1-77 79-84 86-217 219-221 223-235 666"),
        ("hexen", "1-8 10-13 20-32 35-36 40-46 60-75 80-83 90-96 100-103 109-116 120-121 "
                  "129-138 140"),
    ],
)  # fmt: skip
def test_each_port_has_the_numbers_of_its_engine(port, numbers):
    assert sorted(line_specials(port)) == numbers_in(numbers)


@pytest.mark.parametrize("port", ["mbf21", "heretic", "strife"])
def test_what_moves_has_a_trigger_a_goal_and_a_speed(port):
    for number, special in line_specials(port, "floor", "ceiling", "lift").items():
        assert special.trigger in ("walk", "switch", "shoot"), number
        assert special.endless or (special.way in ("up", "down") and special.to), number
        assert special.speed > 0, number


@pytest.mark.parametrize("port", ["doom", "heretic", "strife"])
def test_every_lock_has_its_key(port):
    keys = {thing.key for thing in thing_types(port, "key").values()}
    keys |= {key.removesuffix(" card") for key in keys}
    given = {"governor", "catacomb", "prison", "military ID", "power 1", "power 2", "power 3"}
    locks = {special.key for special in line_specials(port).values()} - {""}
    assert locks - keys == (given if port == "strife" else set())


def test_one_number_means_different_things_in_different_games():
    meanings = {each.port: (each.trigger, each.action) for each in specials.line_meanings(105)}
    door = "walk", "door"
    assert meanings == {"doom": door, "heretic": ("walk", "exit"), "strife": door}
    assert [each.action for each in specials.line_meanings(213)] == ["transfer", "door"]


@pytest.mark.parametrize(
    ("number", "first"),
    [(1, "doom"), (85, "boom"), (0x6000, "boom"), (271, "mbf"), (1024, "mbf21")],
)
def test_a_special_names_the_first_port_that_has_it(number, first):
    assert line_special("mbf21", number).port == first
    assert first == "doom" or line_special(PARENTS[first], number) is None


@pytest.mark.parametrize(
    ("generalized", "classic"),
    [
        (0x3C00 | 0x100 | 0x80 | 7, 1),
        (0x3C00 | 0x20 | 0x10 | 2, 112),
        (0x3C00 | 0x300 | 0x40 | 1, 76),
        (0x3800 | 0x200 | 0x80 | 7, 26),
        (0x3800 | 0x200 | 0x100 | 0x20 | 0x10 | 2, 135),
        (0x3400 | 0x40 | 0x20 | 0x08 | 1, 88),
        (0x2F80 | 0x08 | 3, 183),
        (0x2F80 | 0x40 | 2, 165),
        (0x4000 | 0x200 | 2, 41),
        (0x4000 | 0x180 | 0, 200),
        (0x4000 | 0x40 | 0, 40),
        (0x6000 | 0x80 | 1, 82),
        (0x6000 | 0xC00 | 0x80 | 0x20 | 0, 37),
        (0x6000 | 0x180 | 0x40 | 4, 24),
        (0x6000 | 0x300 | 0x40 | 0, 58),
        (0x6000 | 0x280 | 0x40 | 1, 96),
    ],
)
def test_a_generalized_line_can_equal_a_classic_one(generalized, classic):
    expected = settings(line_special("boom", classic)) | {"port": "boom"}
    expected |= {"copies_last": True} if "copies" in expected else {}
    assert settings(line_special("boom", generalized)) == expected


def test_generalized_lines_beyond_the_classic_ones():
    stairs = line_special("boom", 0x3000 | 0x200 | 0xC0 | 0x18 | 6)
    assert (stairs.trigger, stairs.plus, stairs.speed, stairs.any_flat) == ("manual", -24, 4, True)
    keys = [line_special("boom", 0x3800 | n << 6).key for n in (0, 1, 6, 7, 15)]
    assert keys == ["any", "red card", "yellow skull", "all six", "all three"]
    assert line_special("boom", 0x2F80).needs == "MBF21"
    assert line_special("boom", 0x2F7F) is line_special("boom", 0x8000) is None


@pytest.mark.parametrize(
    ("port", "number", "expected"),
    [
        ("doom", 0, None),
        ("doom", 142, None),
        ("boom", 6, None),
        ("boom", 142, {"port": "boom", "secret": True, "door": "open and close", "after": 10500}),
        ("boom", 0x20 | 11, {"port": "boom", "damage": 5}),
        ("boom", 0x100 | 9, {"port": "boom", "friction": True}),
        ("boom", 0x20 | 4, {"port": "boom", "light": "strobe", "dark": 15, "damage": 20}),
        ("boom", 0x200, {"port": "boom", "push": "by line"}),
        ("mbf21", 0x1040, {"port": "mbf21", "kills": "exit"}),
        ("mbf21", 0x2000, {"port": "mbf21", "kills_monsters": True}),
        ("heretic", 42, {"port": "heretic", "push": "wind", "way": "east", "force": 25}),
        ("strife", 15, {"port": "strife", "kills": "player"}),
        ("hexen", 74, None),
        ("zdoom", 0x400 | 71, {"port": "zdoom", "secret": True, "damage": 5}),
    ],
)  # fmt: skip
def test_sector_specials(port, number, expected):
    special = sector_special(port, number)
    assert (special and settings(special)) == expected


def test_specials_that_may_do_anything():
    numbers = 0, 1, 269, 270, 272, 273, 348, 1000, 1024, 1048, 2098, 0x2F80, 0x8000
    assert list(filter(specials.is_port_specific, numbers)) == [270, 273, 348, 1000, 0x8000]


@pytest.mark.process
def test_a_plain_build_reads_no_games_table(tmp_path):
    (tmp_path / "in.wad").write_bytes(pack_wad(corridor(3).lumps()))
    script = (
        "import sys, bspforge\n"
        "sys.addaudithook(lambda event, args: event == 'open' and print(args[0]))\n"
        "bspforge.build('in.wad', 'out.wad')"
    )
    opened = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    tables = [path for path in opened.replace("\\", "/").splitlines() if path.endswith(".txt")]
    assert [path.split("/tables/")[1] for path in tables] == ["others/lines.txt"]
