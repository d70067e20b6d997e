"""Every row of every table. A build parses only the rows that it needs, so it would miss a slip."""

from pathlib import Path

import pytest

from bspforge._doom.games import rows
from bspforge._doom.games.sector_specials import SectorSpecial, sector_special
from bspforge._doom.games.specials import SECTOR_ACTIONS, LineSpecial, line_special, line_specials
from bspforge._doom.games.things import ThingType

TABLES = Path(rows.__file__).parent / "tables"


def words(text):
    return {word.strip() for word in text.split(",")}


KEYS = words(
    """blue, red, yellow, green, blue card, red card, yellow card, blue skull, red skull,
    yellow skull, axe, castle, cave, dungeon, emerald, fire, horn, rusted, silver, steel, swamp,
    ID badge, ID card, base, blue crystal, brass, catacomb, chapel, core, factory, gold, governor,
    mauler, military ID, mine, oracle, order, passcard, power 1, power 2, power 3, prison,
    red crystal, severed hand, warehouse"""
)
# The words that each field may have. A field that is not listed takes any.
LINE_WORDS = {
    "action": SECTOR_ACTIONS
    | words(
        """activate, alarm, clear force fields, colour, current, damage, deactivate, destroy, exit,
        extra data, finale, flat alignment, force field, friction, game property, glass, light,
        lightning, line id, line property, message, music, node builder, point force, polyobject,
        polyobject line, polyobject start, portal, projectile, puzzle, quake, remove, script,
        scroller, sector property, sliding wall, slope, sound, spawn, stop script, teleport,
        thing property, thrust, transfer, translucency, wind"""
    ),
    "port": words("edge, elfbsp, eternity, legacy, zdoom, zokumbsp"),
    "tag": words("line, map, nothing, number, polyobject, script, sector, thing"),
    "args": words(
        """adjust, bits, by_line, change, eighths, floor_speed, gap, goal, kind, reversed, up_speed,
        x, y, amplitude, angle, ceiling_distance, damage, damage_radius, destination, distance,
        first, floor, floor_distance, force, front_floor, height, id, item, key, level, line, lip,
        lower, lower_tics, map, mirror, negative, offset, order, polyobject, reset, script, second,
        seconds, sector, silent, sound, speed, start, strength, thing, third, tics, tremor_radius,
        turns, type, unused, upper, upper_tics, vertical_speed, wait"""
    ),
    "way": words(
        """close, close and open, down, left, line, offsets, open, open and close, reversed, right,
        slide, split, swing, up"""
    ),
    "to": words(
        """brightest, darkest, fade, flicker, front floor, glow, height, highest ceiling,
        highest floor, lower texture, lowest ceiling, lowest floor, next floor, own ceiling,
        own floor, strobe, next ceiling, upper texture"""
    ),
    "copies": words("flat, flat and no special, flat and special"),
    "stops": SECTOR_ACTIONS,
    "part": words(
        "ceiling, ceiling light, floor, floor and things, floor light, heights, sky, things, wall"
    ),
    "control": words("acceleration, displacement"),
    "key": KEYS,
}
SECTOR_WORDS = {
    "light": words("blink, flicker, glow, lightning, phased, sequence, sequence start, strobe"),
    "kills": words("player"),
    "door": words("close, open and close"),
    "push": words("current, wind"),
    "way": words("east, north, northeast, northwest, south, southeast, southwest, west"),
}
THING_WORDS = {
    "role": words(
        """ammo, armor, deathmatch start, decoration, destination, force, health, item, key,
        map spot, monster, music, obstacle, person, player start, polyobject anchor,
        polyobject spot, puzzle item, slope, sound, spawner, spot, stack, target, weapon"""
    ),
    "key": KEYS,
    "listed": words("ambient_sounds, boss_spots, brain_targets, deathmatch_starts, mace_spots"),
}
KINDS = {
    "lines": (LineSpecial, LINE_WORDS),
    "sectors": (SectorSpecial, SECTOR_WORDS),
    "things": (ThingType, THING_WORDS),
}
TYPES = {bool: (bool,), int: (int,), float: (int, float), str: (str,)}


def fields_of(table, cells):
    """The row's fields, by the notation of its table."""
    if table == "sectors":
        (details,) = cells
        return {} if details == rows.AS_IN_DOOM else rows.details_in(details)
    if table == "lines":
        action, details = cells
        return rows.details_in(details) | ({} if action == rows.AS_IN_DOOM else {"action": action})
    role, name, size, details = cells
    radius, height = map(int, size.split("x"))
    return rows.details_in(details) | {
        "role": role,
        "name": name,
        "radius": radius,
        "height": height,
    }


def check_row(table, row, seen):
    """Raises ValueError. `seen` has the numbers of the rows before it."""
    record, allowed = KINDS[table]
    numbers, *cells = (cell.strip() for cell in row.split("|"))
    for word in numbers.split():
        trigger, _, span = word.rpartition(":")
        if trigger not in ("", "A", *(way + times for way in "WSGD" for times in "1R")):
            raise ValueError(f"unknown trigger {trigger!r}")
        for number in rows.numbers_in(span.removesuffix("m")):
            if number in seen:
                raise ValueError(f"{number} is given twice")
            seen.add(number)
    for field, value in fields_of(table, cells).items():
        if field not in record.__annotations__:
            raise ValueError(f"unknown field {field!r}")
        is_mistyped = type(value) not in TYPES.get(record.__annotations__[field], (int, str))
        for word in str(value).split() if field == "args" else [value]:
            if is_mistyped or word not in allowed.get(field, [word]):
                raise ValueError(f"unknown {field} {word!r}")


def faults_of(path):
    seen = set()
    for number, row in enumerate(path.read_text("utf-8").splitlines(), 1):
        try:
            if row and not row.startswith("#"):
                check_row(path.stem, row, seen)
        except ValueError as error:
            yield f"{path.parent.name}/{path.name}:{number}: {error}"


def test_every_row_is_well_formed():
    paths = sorted(TABLES.glob("*/*.txt"))
    assert {path.parent.name for path in paths} == rows.PARENTS.keys()
    assert [fault for path in paths for fault in faults_of(path)] == []


@pytest.mark.parametrize(
    ("table", "row", "fault"),
    [
        ("lines", "W1:2 | dor |", "unknown action 'dor'"),
        ("lines", "W1:2 | door | sped=2", "unknown field 'sped'"),
        ("lines", "W1:2 | door | way=opne", "unknown way 'opne'"),
        ("lines", "W1:2 | door | speed=fast", "unknown speed 'fast'"),
        ("lines", "X1:2 | door |", "unknown trigger 'X1'"),
        ("lines", "W1:2m S1:1-3 | door |", "2 is given twice"),
        ("sectors", "1 | light=blonk", "unknown light 'blonk'"),
        ("things", "1 | monstre | imp | 20x56 |", "unknown role 'monstre'"),
    ],
)
def test_a_slip_is_named_with_its_file_and_row(tmp_path, table, row, fault):
    (path := tmp_path / f"{table}.txt").write_text(f"# A comment.\n{row}\n")
    assert list(faults_of(path)) == [f"{tmp_path.name}/{table}.txt:2: {fault}"]


@pytest.mark.parametrize("port", rows.PARENTS)
def test_a_single_row_reads_as_it_does_in_the_whole_table(port):
    whole = line_specials(port)
    assert {number: line_special(port, number) for number in whole} == whole
    if port != "others":
        assert all(sector_special(port, n) for n in rows.rows_by_number(port, "sectors"))
