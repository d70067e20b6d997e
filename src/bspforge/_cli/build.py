"""Build the nodes, blockmap and reject of a WAD's maps. A flag's first choice is its default."""

import argparse

from bspforge._cli.arguments import add_color, add_game, add_json, add_maps, colours, typed_options
from bspforge._cli.display import json_text
from bspforge._cli.editor_output import escaped_json, hiding_error_word
from bspforge._cli.plain import Style
from bspforge._cli.rows import ROWS, USUAL_ROWS
from bspforge._cli.shown_build import shown_build
from bspforge._doom.build.options import CHOICES, ORIGIN_SEARCHES, RANGES, BuildOptions
from bspforge._doom.build.pipeline import build, check_usage


def origin(text: str) -> str | tuple[int, ...]:
    return text if text in ORIGIN_SEARCHES else tuple(map(int, text.split(",")))


# The sections of --help, each with its fields of BuildOptions and their help. A field is a flag.
_FLAGS = {
    "files": {
        "extract": "write only the chosen maps, as a PWAD",
        "dry_run": "build and report, but write no WAD",
        "share_lumps": "store equal lumps once",
        "threads": "default: every core",
    },
    "the map": {
        "compat": "first apply this patch; needs -o",
        "effects": "ZokumBSP's tags and specials; safe skips those that would break the map",
        "merge_lines": "add lines that collide for straight runs of others",
        "pack_sidedefs": "let lines share equal sidedefs",
    },
    "nodes": {
        "nodes": "improve starts from the old ones, even of an edited map; keep leaves them",
        "from_": "improve the trees of this WAD or PK3 instead",
        "format": "auto: vanilla where it fits, else the most widely read one that does",
        "udmf_format": "the format for UDMF maps (default: as --format)",
        "effort": "how hard to search",
        "goal": "what the tree should have least of; vanilla: views that overflow",
        "time": "stop a search after so long (default: a fixed amount of work)",
        "width": "partitions that a search tries out at each node (default: 8)",
        "lookahead": "try whole subtrees in sets of up to N lines (default: 64)",
        "tries": "keep the best of N trees (default: 1)",
        "ignore_rounding": "do not prefer splits on whole coordinates",
        "seg_angles": "whose ends a seg's angle comes from",
        "mix_sectors": "let a subsector hold several sectors, for transparent doors",
        "skip_invisible": "no segs for untextured lines inside one sector",
        "skip_shut_backs": "no back segs in shut sectors that cannot move",
        "zen": "read ZenNode's line and sector requests (default: IN.zen)",
    },
    "blockmap": {
        "blockmap": "keep leaves the old one",
        "blockmap_origin": "slide it both ways, try 49 or all 16,384 origins, or move it so far",
        "blockmap_sharing": "which lists a block may use besides its own",
        "blockmap_zero": "where each list has its extra zero",
        "prune_blockmap": "leave out lines that can stop or trigger nothing",
        "big_blockmap": "write one too big for vanilla, instead of an empty one",
        "blockmap_html": "write a page that shows it",
    },
    "reject": {
        "reject": "exact: by line of sight; zero: hide nothing; auto: exact, but keep effects",
        "force_reject": "replace it even if it holds deliberate effects",
        "rej": "read RMB's options (default: IN.rej)",
    },
}


def _value_keywords(field: str) -> dict[str, object]:
    """The add_argument keywords that describe this field's value."""
    if field in CHOICES:
        return {"choices": CHOICES[field], "type": str.lower}
    if field in RANGES:
        return {"type": int, "metavar": "N"}
    if field == "time":
        return {"type": float, "metavar": "SECONDS"}
    if field in ("zen", "rej"):
        return {"nargs": "?", "const": True, "metavar": "FILE"}
    if field == "blockmap_origin":
        return {"type": origin, "metavar": "{auto,coarse,all,X,Y}"}
    return (
        {"metavar": "FILE"}
        if field in ("blockmap_html", "compat", "from_")
        else {"action": "store_true"}
    )


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "sources",
        metavar="IN.wad",
        nargs="+",
        help="a WAD or PK3; several WADs are merged, and need -o",
    )
    add("-o", "--output", metavar="OUT.wad", help="where to write (default: in place)")
    add_maps(parser, "build only these; the others are copied")
    add_json(parser)
    add("--stats", action="store_true", help="show every figure, and totals")
    add_color(parser)
    add("--no-progress", action="store_true", help="show no progress bar")
    for title, fields in _FLAGS.items():
        group = parser.add_argument_group(title)
        for field, text in fields.items():
            flag = f"--{field.rstrip('_').replace('_', '-')}"
            group.add_argument(flag, dest=field, help=text, **_value_keywords(field))  # type: ignore[arg-type]
            if field == "goal":
                add_game(group, "hexen for its format, else doom")
            if field == "effects":
                group.add_argument(
                    "--no-effects",
                    dest=field,
                    action="store_const",
                    const="none",
                    help="--effects none",
                )


def run(arguments: argparse.Namespace) -> int:
    options = typed_options(BuildOptions, arguments)
    try:
        check_usage(arguments.sources, arguments.output, options)
    except ValueError as error:
        arguments.parser.error(str(error))
    if arguments.json:
        print(escaped_json(json_text(build(arguments.sources, arguments.output, options))))
        return 0
    style = Style(
        rows=ROWS if arguments.stats else USUAL_ROWS,
        totals=arguments.stats,
        colours=colours(arguments),
        progress=not arguments.no_progress,
    )
    with hiding_error_word():
        shown_build(style, arguments.sources, arguments.output, options)
    return 0
