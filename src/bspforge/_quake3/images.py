"""Textures, found under any of the extensions that the engine tries, and decoded in parallel."""

import io
import posixpath
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor

from PIL import Image

from bspforge._base.errors import NO_THREAD, BspforgeError, first_few, located, printable
from bspforge._base.findings import Notice
from bspforge._quake3.files import GameFiles, plain_name
from bspforge._scene.images import DECODE_ERRORS, MAX_FILE_BYTES, MAX_TOTAL_PIXELS, open_image

MAX_TOTAL_BYTES = 1_000_000_000

_MOST_NAMED = 100
_EXTENSIONS = (".tga", ".jpg", ".jpeg", ".png")  # in the order that the engine tries them
_TGA_FLIPS, _TGA_FOOTER = 0x30, b"TRUEVISION-XFILE.\0"
_TGA_RUNS = b"\0\x0a"


def stem(name: str) -> str:
    return posixpath.splitext(plain_name(name))[0]


def missing_notice(names: Collection[str]) -> Notice:
    listed = printable(first_few(sorted(names), _MOST_NAMED))
    if len(names) == 1:
        message = f"the texture {listed} is missing; --data says where to look"
    else:
        message = f"{len(names):,} textures are missing; --data says where to look: {listed}"
    return Notice(kind="missing-texture", message=message)


def checkerboard() -> Image.Image:
    squares = bytes(160 if (x + y) % 2 else 80 for y in range(4) for x in range(4))
    return Image.frombytes("L", (4, 4), squares).resize((64, 64), 0).convert("RGB")


def _open(data: bytes) -> Image.Image:
    image = open_image(data, ("TGA", "JPEG", "PNG"))
    if image.format == "TGA" and (data[17] & _TGA_FLIPS or data.endswith(_TGA_FOOTER)):
        # The engine ignores a TGA's flip bits, and a footer that marks the alpha channel as unused.
        # Maps are made to look right in the engine, so both are removed.
        header = data[:17] + bytes([data[17] & ~_TGA_FLIPS])
        return Image.open(io.BytesIO(header + data[18:] + b"\0"), formats=("TGA",))
    return image


def _decode_runs(image: Image.Image, data: bytes) -> Image.Image:
    """Decode a run-length TGA as one long row, because Pillow refuses a run that spans two."""
    mode, order = image.mode, image.mode.replace("RGB", "BGR")
    size, runs = (image.width * image.height, 1), data[18 + data[0] :]
    row = Image.frombytes(mode, size, runs, "tga_rle", order, 1, 8 * len(mode))
    return Image.frombytes(mode, image.size, row.tobytes(), "raw", mode, 0, -1)


def _decode(image: Image.Image, data: bytes) -> Image.Image | None:
    mode = "RGBA" if image.has_transparency_data else "RGB"
    try:
        if image.format == "TGA" and data[1:3] == _TGA_RUNS and data[16] in (24, 32):
            return _decode_runs(image, data)
        return image.convert(mode)
    except DECODE_ERRORS:
        return None
    finally:
        image.close()


class Images:
    """Files are read when they are asked for, and decoded together by `finish`."""

    def __init__(self, files: GameFiles, notices: list[Notice]) -> None:
        self._files, self._notices = files, notices
        self._decoded: dict[str, Image.Image] = {}
        self._waiting: dict[str, tuple[Image.Image, bytes]] = {}
        self._checkerboard = checkerboard()
        self._pixels = self._bytes = 0
        self.missing: set[str] = set()

    def find(self, name: str) -> str | None:
        """The file that an image's name stands for."""
        names = (plain_name(name), *(stem(name) + extension for extension in _EXTENSIONS))
        return next((n for n in names if n.endswith(_EXTENSIONS) and self._files.place(n)), None)

    def key(self, name: str) -> str:
        """The image's key in what `finish` returns. A missing or bad one is a checkerboard."""
        file = self.find(name)
        key = file or stem(name)
        if key in self._decoded or key in self._waiting:
            return key
        if file is None:
            self._decoded[key] = self._checkerboard
            self.missing.add(key)
            return key
        try:
            self._waiting[key] = self._read(file)
        except BspforgeError as error:
            self._replace(key, str(error))
        return key

    def finish(self) -> dict[str, Image.Image]:
        waiting, self._waiting = self._waiting, {}
        with ThreadPoolExecutor(4) as pool:  # Pillow decodes without the interpreter's lock
            try:
                images = pool.map(lambda opened: _decode(*opened), waiting.values())
            except RuntimeError:
                raise BspforgeError(NO_THREAD) from None
            for key, image in zip(waiting, images, strict=True):
                if image is None:
                    place = self._files.place(key)
                    self._replace(key, f"{place}: it is truncated or damaged")
                else:
                    self._decoded[key] = image
        return self._decoded

    def _read(self, file: str) -> tuple[Image.Image, bytes]:
        place = self._files.place(file) or file
        if self._bytes > MAX_TOTAL_BYTES:
            raise BspforgeError(f"{place}: the textures pass {MAX_TOTAL_BYTES:,} bytes in all")
        data = self._files.read(file, MAX_FILE_BYTES) or b""
        self._bytes += len(data)
        with located(place):
            image = _open(data)
            if (pixels := self._pixels + image.width * image.height) > MAX_TOTAL_PIXELS:
                raise BspforgeError(f"the textures pass {MAX_TOTAL_PIXELS:,} pixels in all")
        self._pixels = pixels
        return image, data

    def _replace(self, key: str, message: str) -> None:
        self._decoded[key] = self._checkerboard
        self._notices.append(Notice(kind="damaged-texture", message=message))
