"""A PK3 with some entries replaced.

zipfile cannot copy an entry without inflating it, so the headers and the directory are packed here.
"""

import copy
import io
import struct
import zipfile
from collections.abc import Iterator, Mapping

from bspforge._base.files import Buffer, Stamp, reopen_file
from bspforge._base.pk3 import LOCAL_HEADER, Entry, Pk3, read_local_header

_RECORD = struct.Struct("<4s2B5H3I5H2I")
_END = struct.Struct("<4s4H2IH")
_END64 = struct.Struct("<4sQ2H2I4Q")
_LOCATOR64 = struct.Struct("<4sIQI")
_FIELD = struct.Struct("<2H")

_ZIP64_FIELD, _ZIP64_VERSION = 1, 45
_UTF8_NAME = 0x800
_FULL16, _FULL32 = 0xFFFF, 0xFFFF_FFFF  # these stand for a number that ZIP64 gives
_COPY_BYTES = 1 << 20


def _without_zip64(extra: bytes) -> bytes:
    at = 0
    while at + _FIELD.size <= len(extra):
        kind, size = _FIELD.unpack_from(extra, at)
        stop = at + _FIELD.size + size
        if kind == _ZIP64_FIELD:
            return extra[:at] + extra[stop:]
        at = stop
    return extra


def _shared_fields(info: zipfile.ZipInfo) -> tuple[int, ...]:
    """The fields from the flags to the CRC, which local headers and the directory share."""
    year, month, day, hour, minute, second = info.date_time
    time, date = hour << 11 | minute << 5 | second // 2, (year - 1980) << 9 | month << 5 | day
    return info.flag_bits, info.compress_type, time, date, info.CRC


def _compressed(old: zipfile.ZipInfo, data: bytes) -> tuple[zipfile.ZipInfo, Buffer]:
    scratch, made = io.BytesIO(), zipfile.ZipInfo()
    with zipfile.ZipFile(scratch, "w") as archive:
        archive.writestr(made, data, old.compress_type)
        stop = scratch.tell()
    info = copy.copy(old)
    info.CRC, info.compress_size, info.file_size = made.CRC, made.compress_size, made.file_size
    info.flag_bits = made.flag_bits | old.flag_bits & _UTF8_NAME
    return info, scratch.getbuffer()[stop - made.compress_size : stop]


def _local_header(info: zipfile.ZipInfo, name: bytes, extra: bytes) -> bytes:
    extra = _without_zip64(extra)  # no WAD is large enough to need it
    fields = *_shared_fields(info), info.compress_size, info.file_size, len(name), len(extra)
    return LOCAL_HEADER.pack(b"PK\3\4", info.extract_version, *fields) + name + extra


def _record(info: zipfile.ZipInfo, start: int) -> bytes:
    name = info.orig_filename.encode("utf-8" if info.flag_bits & _UTF8_NAME else "cp437")
    extra, version = _without_zip64(info.extra), info.extract_version
    numbers = info.file_size, info.compress_size, start
    if wide := [number for number in numbers if number >= _FULL32]:
        extra = struct.pack(f"<2H{len(wide)}Q", _ZIP64_FIELD, 8 * len(wide), *wide) + extra
        version = max(version, _ZIP64_VERSION)
    size, packed_size, start = (min(number, _FULL32) for number in numbers)
    fixed = _RECORD.pack(
        *(b"PK\1\2", info.create_version, info.create_system, info.reserved << 8 | version),
        *(*_shared_fields(info), packed_size, size, len(name), len(extra), len(info.comment)),
        *(0, info.internal_attr, info.external_attr, start),
    )
    return fixed + name + extra + info.comment


def _end(count: int, size: int, start: int, comment: bytes) -> Iterator[bytes]:
    if count > _FULL16 or max(size, start) >= _FULL32:
        versions = _ZIP64_VERSION, _ZIP64_VERSION
        yield _END64.pack(b"PK\6\6", _END64.size - 12, *versions, 0, 0, count, count, size, start)
        yield _LOCATOR64.pack(b"PK\6\7", 0, start + size, 1)
    count, size, start = min(count, _FULL16), min(size, _FULL32), min(start, _FULL32)
    yield _END.pack(b"PK\5\6", 0, 0, count, count, size, start, len(comment)) + comment


def _copied(file: io.BufferedReader, start: int, stop: int) -> Iterator[bytes]:
    file.seek(start)
    for at in range(start, stop, _COPY_BYTES):
        yield file.read(min(_COPY_BYTES, stop - at))


def encode_pk3(
    pk3: Pk3, path: str, stamp: Stamp, new: Mapping[Entry, list[Buffer]]
) -> Iterator[Buffer]:
    """The file's bytes in pieces. All but the `new` entries come straight from the old file."""
    records: dict[Entry, bytes] = {}
    done = growth = 0
    with reopen_file(path, stamp) as file:
        for entry in sorted(pk3.entries, key=lambda entry: entry.start):
            info, start = entry.info, entry.start + growth
            if entry in new:
                yield from _copied(file, done, entry.start)
                info, packed = _compressed(info, b"".join(new[entry]))
                header = _local_header(info, *read_local_header(file, entry))
                yield from (header, packed)
                growth += len(header) + len(packed) - (entry.stop - entry.start)
                done = entry.stop
            records[entry] = _record(info, start)
        yield from _copied(file, done, pk3.directory_start)
    yield (directory := b"".join(records[entry] for entry in pk3.entries))
    yield from _end(len(records), len(directory), pk3.directory_start + growth, pk3.comment)
