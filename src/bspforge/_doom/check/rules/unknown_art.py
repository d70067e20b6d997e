"""Flats and textures that a map names, and that the target does not find."""

from collections import defaultdict
from collections.abc import Iterator

from bspforge._base.errors import printable
from bspforge._base.findings import Fault, error, warning
from bspforge._doom.check.project.art import Art
from bspforge._doom.check.subject import Subject
from bspforge._doom.check.walls import PARTS
from bspforge._doom.check.wording import first_middle, named
from bspforge._doom.games.specials import line_meanings
from bspforge._doom.map.arrays import names

# With these, a sidedef's names may be those of colour maps, colours or translucency tables.
_NAMING_ACTIONS = "transfer", "translucency", "sector property"


def _outcome(subject: Subject) -> str:
    return "the game exits" if subject.target == "vanilla" else "it is drawn wrongly"


def _flats(subject: Subject, art: Art) -> Iterator[Fault]:
    level, target = subject.level, subject.target
    columns = [names(level.sectors, field) for field in ("floor_flat", "ceiling_flat")]
    wrong = {}
    for name in {*columns[0], *columns[1]}:
        if not art.has_flat(name, target):
            wrong[name] = "unknown-flat"
        elif target == "vanilla" and name in art.outside_flats:
            wrong[name] = "misplaced-flat"
    if target == "zdoom":  # it supplies the sky's flat, and takes "-" for none
        wrong = {n: kind for n, kind in wrong.items() if n not in ("-", subject.game.sky.decode())}
    users: dict[str, list[int]] = defaultdict(list)
    for sector, pair in enumerate(zip(*columns, strict=True) if wrong else ()):
        for name in wrong.keys() & pair:
            users[name].append(sector)
    lines_of = defaultdict(list)
    for line, pair in enumerate(subject.sectors.tolist() if wrong else ()):
        for sector in pair:
            lines_of[sector].append(line)
    for name, sectors in sorted(users.items()):
        at = first_middle(subject, [line for sector in sectors for line in lines_of[sector]])
        text = f'the flat "{printable(name)}" of {named("sector", sectors)} '
        if wrong[name] == "misplaced-flat":
            text += "lies outside the last F_START and F_END, so vanilla may crash unless the "
            yield warning("misplaced-flat", text + "files are merged,", at, sectors=sectors)
            continue
        text += "is a wall texture" if name in art.textures else "is in no file"
        make = error if target == "vanilla" else warning
        yield make("unknown-flat", f"{text}, so {_outcome(subject)},", at, sectors=sectors)


def _naming_sidedefs(subject: Subject) -> set[int]:
    lines = subject.level.linedefs
    naming = {
        number
        for number in lines.values("special")
        for special in line_meanings(number, subject.ports)
        if special.action in _NAMING_ACTIONS and special.part in ("", "heights")
    }
    pairs = zip(lines.column("special"), lines.column("front"), strict=True)
    return {side for number, side in pairs if number in naming}


def _textures(subject: Subject, art: Art) -> Iterator[Fault]:
    level, target = subject.level, subject.target
    columns = [names(level.sidedefs, part) for part in PARTS]
    unknown = {
        name
        for name in set().union(*columns)
        if not (name.startswith("-") or art.has_texture(name, target))
        and (name or target == "vanilla")
    }
    if not unknown:
        return
    lines_of = defaultdict(list)
    for field in ("front", "back"):
        for line, side in enumerate(level.linedefs.column(field)):
            lines_of[side].append(line)
    users, passed_over = defaultdict(list), _naming_sidedefs(subject)
    for side, row in enumerate(zip(*columns, strict=True)):
        # Vanilla looks up the names even of a sidedef that no line uses.
        if side not in passed_over and (target == "vanilla" or side in lines_of):
            for name in unknown.intersection(row):
                users[name].append(side)
    for name, sides in sorted(users.items()):
        lines = sorted({line for side in sides for line in lines_of.get(side, ())})
        owner = named("linedef", lines) if lines else f"the unused {named('sidedef', sides)}"
        if name in art.whole_textures:
            cause = "lies between TX_ markers, which few ports read"
        else:
            cause = "is a flat" if name in art.flats else "is not defined"
        text = f'the texture "{printable(name)}" of {owner} {cause}, so {_outcome(subject)},'
        make = error if target == "vanilla" else warning
        at = first_middle(subject, lines)
        yield make("unknown-texture", text, at, linedefs=lines, sidedefs=sides)


def faults(subject: Subject) -> Iterator[Fault]:
    if art := subject.project.art:
        yield from _flats(subject, art)
        yield from _textures(subject, art)
