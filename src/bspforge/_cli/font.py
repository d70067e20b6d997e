"""Draw text, or an atlas with BMFont metrics, in a font that Helion's FONTS language defines."""

import argparse
import io
import os
import re

import bspforge
from bspforge._base.errors import printable
from bspforge._base.outputs import PNG, Kind, Outputs
from bspforge._cli.display import warn

_METRICS = Kind("BMFont text", b"info face=")


def png_name(text: str) -> str:
    if not text.lower().endswith(".png"):
        raise argparse.ArgumentTypeError("the name must end in .png")
    return text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser._negative_number_matcher = re.compile(r"-\d")  # so that -50% is not taken for a flag
    add = parser.add_argument
    add("fonts", metavar="FONTS", help="a text file, a WAD or PK3 with FONTS, or a lump's name")
    add(
        "--wad",
        dest="wads",
        action="append",
        default=[],
        metavar="WAD",
        help="a WAD or PK3 with the images; repeat it for more, and the last wins",
    )
    add("--name", help="which font, if there are several")
    job = parser.add_mutually_exclusive_group(required=True)
    job.add_argument("--text", help="draw this; a newline starts a line")
    job.add_argument("--atlas", action="store_true", help="draw every glyph, and write OUT.fnt")
    add("-o", "--output", required=True, type=png_name, metavar="OUT.png")


def run(arguments: argparse.Namespace) -> int:
    picture, metrics = arguments.output, arguments.output[: -len("png")] + "fnt"
    with Outputs(arguments.fonts, *arguments.wads) as outputs:
        outputs.claim(picture, PNG)
        if arguments.atlas:
            outputs.claim(metrics, _METRICS)
        font = bspforge.load_font(arguments.fonts, arguments.wads, name=arguments.name)
        image = font.atlas() if arguments.atlas else font.render(arguments.text)
        image.save(png := io.BytesIO(), "PNG")
        files = {picture: [png.getvalue()]}
        if arguments.atlas:
            files[metrics] = [font.metrics(os.path.basename(picture)).encode()]
        for notice in outputs.write(files):
            warn(notice.message)
    print(f"Wrote {printable(' and '.join(files))}: {image.width:,} by {image.height:,} pixels")
    return 0
