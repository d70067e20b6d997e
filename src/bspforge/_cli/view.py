"""Walk a Doom map, a Quake 3 level or an OZONE world, or draw pictures of it with no screen."""

import argparse
import re

from bspforge._base.errors import BspforgeError, printable
from bspforge._base.outputs import PNG, Outputs
from bspforge._cli.arguments import add_carve, add_data
from bspforge._cli.display import warn
from bspforge._levels.opening import default_file, level_among, notices_of, open_default, open_level
from bspforge._levels.pictures import camera_of, draw_pictures, picture_paths
from bspforge._levels.reloading import SaveWatcher
from bspforge._levels.sources import identify
from bspforge._scene.camera import FOV, LEAST_FOV, MOST_FOV
from bspforge._scene.materials import Group
from bspforge._scene.model import Scene
from bspforge._viewer.visit import Visit

SHOT_SIZE = 1280, 720
MAX_SIDE = 4096
MAX_PIXELS = 200_000_000  # of all shots
MAX_COORDINATE = 1_000_000


def camera(text: str) -> list[float]:
    try:
        numbers = [float(word) for word in text.replace(",", " ").split()]
    except ValueError:
        numbers = []
    if len(numbers) not in (4, 5):
        raise argparse.ArgumentTypeError("it must be x,y,z,yaw or x,y,z,yaw,pitch")
    if not all(abs(number) <= MAX_COORDINATE for number in numbers):
        raise argparse.ArgumentTypeError(f"each number must be within {MAX_COORDINATE:,} of 0")
    return numbers


def size(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"(\d{1,9})x(\d{1,9})", text.strip().lower())
    if not found or not all(1 <= int(side) <= MAX_SIDE for side in found.groups()):
        raise argparse.ArgumentTypeError(f"it must be like 640x480, each from 1 to {MAX_SIDE}")
    return int(found[1]), int(found[2])


def frames(text: str) -> int:
    if not re.fullmatch(r"\d{1,6}", text.strip()):
        raise argparse.ArgumentTypeError("it must be a whole number from 0 to 999999")
    return int(text)


def degrees(text: str) -> float:
    if not re.fullmatch(r"\d+(\.\d*)?", text.strip()) or not LEAST_FOV <= float(text) <= MOST_FOV:
        raise argparse.ArgumentTypeError(f"it must be a number from {LEAST_FOV} to {MOST_FOV}")
    return float(text)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser._negative_number_matcher = re.compile(r"-\.?\d")  # -64,0,0,90 is a value
    add = parser.add_argument
    add(
        "sources",
        metavar="FILE",
        nargs="*",
        help="a .bsp, PK3 or .ozone; or the IWAD, then files that override it "
        "(default: what bsp.cfg names, else a sample)",
    )
    add("--map", metavar="NAME", help="which of the file's maps or levels")
    add_data(parser, place="")
    add("--compat", metavar="FILE", help="apply this patch to a Doom map first")
    add_carve(parser)
    add("--collision", action="store_true", help="show an OZONE world's collision boxes")
    add(
        "--at",
        metavar="x,y,z,yaw[,pitch]",
        type=camera,
        help="start with the eye here, as the window's title gives it",
    )
    add("--fov", metavar="DEGREES", type=degrees, default=FOV, help=f"across (default: {FOV})")
    add("--shot", metavar="out.png", help="write a picture instead of opening a window")
    add(
        "--shot-cam",
        metavar="x,y,z,yaw[,pitch]",
        type=camera,
        action="append",
        help="the eye; repeat it for out-1.png, out-2.png (default: --at, or the first start)",
    )
    add("--shot-res", metavar="WxH", type=size, help="default: {}x{}".format(*SHOT_SIZE))
    add("--shot-delay", metavar="FRAMES", type=frames, help="let this many 60ths of a second pass")
    add("--shot-hud", action="store_true", help="also draw the view's figures, and any markers")


def _check_usage(arguments: argparse.Namespace) -> None:
    refuse = arguments.parser.error
    if arguments.shot is None and (arguments.shot_cam or arguments.shot_res):
        refuse("--shot-cam and --shot-res need --shot")
    if arguments.shot is None and (arguments.shot_delay is not None or arguments.shot_hud):
        refuse("--shot-delay and --shot-hud need --shot")
    if (arguments.carve or arguments.collision) and not arguments.sources:
        refuse("--carve and --collision need an OZONE world")
    if arguments.shot is not None and not arguments.shot.lower().endswith(".png"):
        refuse("--shot must end in .png")
    width, height = arguments.shot_res or SHOT_SIZE
    if len(arguments.shot_cam or ()) * width * height > MAX_PIXELS:
        refuse(f"the shots may have {MAX_PIXELS:,} pixels in all")
    if arguments.compat is not None and not arguments.sources:
        refuse("--compat needs Doom's files")


def _open(arguments: argparse.Namespace) -> Scene:
    if arguments.sources:
        sources = identify(arguments.sources)
        sources.refuse_unsuitable(collision=arguments.collision)
        scene = open_level(
            sources, arguments.map, arguments.data, arguments.compat, arguments.carve
        )
    else:
        scene = open_default(arguments.map, arguments.data)
    for notice in notices_of(scene):
        warn(notice.message)
    return scene


def _overlays(arguments: argparse.Namespace) -> list[Group]:
    overlays: list[Group] = ["markers"] if arguments.shot is None or arguments.shot_hud else []
    if arguments.collision:
        overlays.append("collision")
    return overlays


def _shoot(arguments: argparse.Namespace) -> None:
    views = arguments.shot_cam or ([arguments.at] if arguments.at else [])
    paths = picture_paths(arguments.shot, len(views))
    with Outputs(*arguments.sources, *arguments.data, arguments.compat) as outputs:
        for path in paths:
            outputs.claim(path, PNG)
        scene = _open(arguments)
        outputs.check()
        pictures = draw_pictures(
            scene,
            views,
            arguments.shot_res or SHOT_SIZE,
            fov=arguments.fov,
            seconds=(arguments.shot_delay or 0) / 60,
            overlays=_overlays(arguments),
            captioned=arguments.shot_hud,
        )
        notices = outputs.write({p: [png] for p, png in zip(paths, pictures, strict=True)})
    for notice in notices:
        warn(notice.message)
    for path in paths:
        print(f"Drew {printable(scene.name)} to {printable(path)}")


def _walk(arguments: argparse.Namespace) -> None:
    files = [*(arguments.sources or [default_file()]), *arguments.data, arguments.compat]
    watcher, scene = SaveWatcher(filter(None, files)), _open(arguments)
    from bspforge._viewer.window import show  # noqa: PLC0415 - glfw is optional

    def reopen() -> Scene | None:
        try:
            return _open(arguments) if watcher.take_save() else None
        except BspforgeError as error:
            warn(f"not reloaded: {error}")
            raise

    start = camera_of(scene, arguments.at) if arguments.at else None
    show(Visit(scene, _overlays(arguments), start, arguments.fov), reopen)


def run(arguments: argparse.Namespace) -> int:
    _check_usage(arguments)
    if not arguments.sources and (level := level_among(arguments.data)):
        arguments.sources = [level]
        arguments.data = [path for path in arguments.data if path != level]
    if arguments.shot is None:
        _walk(arguments)
    else:
        _shoot(arguments)
    return 0
