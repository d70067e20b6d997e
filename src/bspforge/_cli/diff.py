"""Compare the trees and rejects of the maps in two WADs. The exit status is 1 if they differ."""

import argparse
from collections.abc import Iterator

import bspforge
from bspforge._cli.arguments import add_json, add_maps
from bspforge._cli.display import print_json


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("first", metavar="A.wad")
    parser.add_argument("second", metavar="B.wad")
    add_maps(parser)
    add_json(parser)


def _partition(partition: tuple[float, ...] | None) -> str:
    return f"{partition[:2]} along {partition[2:]}" if partition else "a subsector"


def _lines(found: "bspforge.MapDifference") -> Iterator[str]:
    if found.only_in:
        yield f"only in the {found.only_in} file"
        return
    yield f"bytes differ in {', '.join(found.lumps)}" if found.lumps else "identical"
    if not found.lumps:
        return
    if not found.nodes:
        yield "nodes match" if found.nodes == () else "one or both have no nodes"
    for place in found.nodes or ():
        ours, theirs = _partition(place.first), _partition(place.second)
        yield f"nodes differ at {place.path or 'the root'}: {ours} against {theirs}"
    if found.now_hidden is None or found.now_visible is None:
        if "REJECT" in found.lumps:
            yield "a reject is absent or of another size"
    elif not found.now_hidden and not found.now_visible:
        yield "rejects match"
    for verb, pairs in (("no longer sees", found.now_hidden), ("now sees", found.now_visible)):
        for sector, others in (pairs or {}).items():
            yield f"sector {sector} {verb} {' '.join(map(str, others))}"


def run(arguments: argparse.Namespace) -> int:
    maps = bspforge.diff(arguments.first, arguments.second, maps=arguments.maps)
    if arguments.json:
        print_json({"maps": maps})
    else:
        for found in maps:
            for line in _lines(found):
                print(f"{found.name}: {line}")
    return int(not all(found.matches for found in maps))
