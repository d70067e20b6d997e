"""Pictures and archives to test with, and a slow, plain reader of Doom's pictures."""

import io
import struct
import zipfile

from PIL import Image, PngImagePlugin

PLAYPAL = bytes(value for index in range(256) for value in (index, 255 - index, index // 2))


def colour(index):
    return (*PLAYPAL[3 * index : 3 * index + 3], 255)


def patch(height, columns, left=0, top=0):
    """Each column is a list of posts: the top delta and the palette indices."""
    bodies = [
        b"".join(bytes([delta, len(run), 0, *run, 0]) for delta, run in posts) + b"\xff"
        for posts in columns
    ]
    starts = [8 + 4 * len(bodies) + sum(map(len, bodies[:n])) for n in range(len(bodies))]
    header = struct.pack(f"<4h{len(starts)}I", len(starts), height, left, top, *starts)
    return header + b"".join(bodies)


def block(width, height, index, left=0, top=0):
    return patch(height, [[(0, [index] * height)]] * width, left, top)


def png(image, offsets=None, **options):
    chunks = PngImagePlugin.PngInfo()
    if offsets:
        chunks.add(b"grAb", struct.pack(">ii", *offsets))
    image.save(file := io.BytesIO(), "PNG", pnginfo=chunks, **options)
    return file.getvalue()


def pk3(entries):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in entries.items():
            archive.writestr(name, data)
    return file.getvalue()


def visible(image: Image.Image):
    assert image.mode == "RGBA"
    places = ((x, y) for y in range(image.height) for x in range(image.width))
    return {place: pixel for place in places if (pixel := image.getpixel(place))[3]}


def read_patch(data, playpal):
    """Width, height, left, top, and the pixels by place."""
    header = struct.unpack_from("<4h", data)
    pixels, file = {}, io.BytesIO(data)
    for x in range(header[0]):
        file.seek(int.from_bytes(data[8 + 4 * x : 12 + 4 * x], "little"))
        while (top := file.read(1)[0]) != 255:
            length, _ = file.read(2)
            for y, index in enumerate(file.read(length + 1)[:-1], top):
                pixels[x, y] = (*playpal[3 * index : 3 * index + 3], 255)
    return *header, pixels
