"""Faults in the lists of art, which the game reads as it starts, whatever a map uses."""

from collections.abc import Iterator, Mapping

from bspforge._base.errors import printable
from bspforge._base.findings import Fault, error, warning
from bspforge._doom.check.project.art import Art
from bspforge._doom.check.subject import Subject
from bspforge._doom.check.walls import PARTS
from bspforge._doom.games.built_in_art import FLAT_CYCLES, TEXTURE_CYCLES, switch_textures
from bspforge._doom.map.arrays import names

_DIE_OF_PATCHES = "vanilla", "boom", "mbf21"
_FATAL = "the game does not start"


def _first_of(textures: list[str]) -> str:
    others = f", like {len(textures) - 1:,} more," * (len(textures) > 1)
    return f'the texture "{printable(textures[0])}"{others}'


def _missing_patches(subject: Subject, art: Art) -> Iterator[Fault]:
    lacking, is_fatal = list(art.missing_patches), subject.target in _DIE_OF_PATCHES
    if lacking and not is_fatal:
        used = {name for part in PARTS for name in names(subject.level.sidedefs, part)}
        lacking = [name for name in lacking if name in used]
    if lacking:
        patch = printable(art.missing_patches[lacking[0]])
        need = f'the patch "{patch}", which no file has' if patch else "a patch that PNAMES lacks"
        text = f"{_first_of(lacking)} needs {need}, so {_FATAL if is_fatal else 'it has holes'}"
        yield (error if is_fatal else warning)("missing-patch", text)


def _broken_cycles(cycles: list[list[str]], places: Mapping[str, int]) -> Iterator[str]:
    for first, last in cycles:
        if first in places and places.get(last, -1) <= places[first]:
            yield f'"{last}" does not follow "{first}", with which its animation begins'


def _built_in_names(subject: Subject, art: Art) -> Iterator[Fault]:
    """Only a list that replaces the IWAD's is judged, as a game's own engine may name others."""
    project = subject.project
    make = warning if project.patch.replaces_text else error  # the names may be among that text
    if art.has_own_textures and not art.damage:
        needed = switch_textures(sequel=not project.has_episodes)
        if lacking := [name for name in needed if name not in art.textures]:
            text = f"{_first_of(lacking)} is a switch's and is not defined, so {_FATAL}"
            yield make("missing-switch", text)
        places = {name: i for i, name in enumerate(art.textures)}
        for text in _broken_cycles(TEXTURE_CYCLES, places):
            yield make("broken-animation", f"the texture {text}, so {_FATAL}")
    for text in _broken_cycles(FLAT_CYCLES, art.lump_places):
        text = f"the flat {text}, so {_FATAL} unless the files are merged"
        yield warning("broken-animation", text)


def faults(subject: Subject) -> Iterator[Fault]:
    if not (art := subject.project.art):
        return
    if art.damage:
        yield warning("broken-texture", f"{art.damage}, so textures were not checked")
    if subject.target != "zdoom":
        yield from _missing_patches(subject, art)
    if subject.target == "vanilla":
        for name in art.oversized_textures:
            text = f"{_first_of([name])} has over 64 KiB where patches overlap, so {_FATAL}"
            yield error("oversized-texture", text)
        if subject.game.name == "doom":
            yield from _built_in_names(subject, art)
