"""Maps inside a PK3 are built, and nothing else in it changes."""

import io
import random
import struct
import subprocess
import zipfile
from pathlib import Path

import pytest

import bspforge
from bspforge._base import pk3
from bspforge._cli import zennode as zennode_command
from bspforge._doom.map import pk3_wads
from kit.drawings import gl, sample
from kit.programs import program
from mapkit import pack_wad, read_wad

MAP = pack_wad(sample())
METHODS = [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA]
# Where a field is in an entry's record in the directory.
FIELDS = {"flags": (8, "<H"), "method": (10, "<H"), "size": (24, "<I"), "start": (42, "<I")}
KEPT = ["orig_filename", "date_time", "comment", "extra", "external_attr", "internal_attr"]
KEPT += ["create_system", "create_version", "compress_type"]


class Pipe(io.BytesIO):
    """Makes zipfile write data descriptors."""

    def seek(self, *_):
        raise OSError


def zipped(entries, method=zipfile.ZIP_DEFLATED, kind=io.BytesIO, zip64=False):
    with zipfile.ZipFile(buffer := kind(), "w") as archive:
        archive.comment = b"a mod"
        for i, (name, data) in enumerate(entries.items()):
            info = zipfile.ZipInfo(name, (1994, 10, 10, 23, 59, 2 * (i % 30)))
            info.filename = name  # on Windows, ZipInfo turns backslashes into slashes
            info.compress_type, info.comment, info.external_attr = method, b"note", 0o100640 << 16
            info.extra, info.internal_attr = b"\xfe\xca\2\0ab", 1
            with archive.open(info, "w", force_zip64=zip64) as file:
                file.write(data)
    return buffer.getvalue()


def patched(data, name, **fields):
    data = bytearray(data)
    for field, value in fields.items():
        at, layout = FIELDS[field]
        struct.pack_into(layout, data, data.rindex(name.encode()) - 46 + at, value)
    return bytes(data)


def stored(data):
    """Each entry's description, and its bytes from its header up to the next."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    infos = archive.infolist()
    stops = [info.header_offset for info in infos[1:]] + [archive.start_dir]
    return {
        info.orig_filename: ([getattr(info, key) for key in KEPT], data[info.header_offset : stop])
        for info, stop in zip(infos, stops, strict=True)
    }


def changed(before, after):
    old, new = stored(before), stored(after)
    assert [about for about, _ in old.values()] == [about for about, _ in new.values()]
    return [name for name in old if old[name] != new[name]]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def build(data, output="out.pk3", **options):
    Path("mod.pk3").write_bytes(data)
    report = bspforge.build("mod.pk3", output, bspforge.BuildOptions(**options))
    return Path(output).read_bytes(), report


def refusal(data, *arguments, **options):
    with pytest.raises(bspforge.BspforgeError) as caught:
        build(data, *arguments, **options)
    assert [path.name for path in Path().iterdir()] == ["mod.pk3"]
    assert Path("mod.pk3").read_bytes() == data
    return str(caught.value)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("kind", "zip64"), [(io.BytesIO, False), (Pipe, False), (Pipe, True)])
def test_only_the_map_changes_and_it_is_what_a_wad_gives(method, kind, zip64):
    entries = {"maps/": b"", "é.txt": b"a" * 99, "Maps/Start.WAD": MAP, "z.png": b"b" * 99}
    before = zipped(entries, method, kind, zip64)
    after, report = build(before)
    assert [built.name for built in report.maps] == ["START"]
    assert changed(before, after) == ["Maps/Start.WAD"]
    archive = zipfile.ZipFile(io.BytesIO(after))
    assert (archive.testzip(), archive.comment) == (None, b"a mod")
    assert archive.read("Maps/Start.WAD") == build(MAP, "out.wad")[0]
    assert build(after, "mod.pk3")[0] == after


@pytest.mark.parametrize("flags", [[], ["-fz"], ["-fd"]], ids=["plain", "zip64", "descriptors"])
def test_info_zip_reads_what_it_made_after_a_build(flags):
    Path("maps").mkdir()
    Path("maps/map01.wad").write_bytes(MAP)
    Path("secret.txt").write_text("text" * 99)
    for arguments in (["-r", "mod.pk3", "maps"], ["-P", "word", "mod.pk3", "secret.txt"]):
        subprocess.run([program("zip"), "-q", *flags, *arguments], check=True, timeout=60)
    assert len(bspforge.build("mod.pk3").maps) == 1
    subprocess.run([program("unzip"), "-qt", "-P", "word", "mod.pk3"], check=True, timeout=60)


def test_which_entries_are_maps_and_what_they_are_called():
    two = pack_wad(sample("E1M1") + sample("E1M2"))
    maps = {"maps\\a_long_name.wad": MAP, "Episode.wad": two, "maps/two.wad": two}
    others = dict.fromkeys(["maps/old/a.wad", "a/b.wad", "maps/a.wad.bak", "maps/._a.wad"], MAP)
    others |= {"art.wad": pack_wad([("A", b"")]), "maps/none.wad": pack_wad([]), "q.wad": b"WAD2"}
    before = zipped(maps | others)
    after, report = build(before)
    names = ["A_LONG_NAME", "E1M1", "E1M2", "TWO"]
    assert [built.name for built in report.maps] == names
    assert changed(before, after) == list(maps)
    skipped = [(notice.kind, notice.message.partition(":")[0]) for notice in report.notices]
    assert skipped == [("map-skipped", name) for name in ("maps/two.wad", "maps/none.wad", "q.wad")]
    assert [tree.name for tree in bspforge.info("out.pk3")] == names
    assert [difference.matches for difference in bspforge.diff("out.pk3", "out.pk3")] == [True] * 4


def test_only_the_named_maps_are_read():
    before = zipped({"maps/a.wad": MAP, "maps/b.wad": b"broken", "c.wad": pack_wad(sample("C"))})
    assert "there is no map MAP01; the file has C, A, B" in refusal(before, maps=["map01"])
    assert changed(before, build(before, maps=["a"])[0]) == ["maps/a.wad"]


def test_names_in_the_dos_code_page_keep_their_bytes():
    before = zipped({"maps/#.wad": MAP, "#.txt": b""})
    before = before.replace(b"#.wad", b"\x82.wad").replace(b"#.txt", b"\x82.txt")
    after, report = build(before)
    assert (after.count(b"\x82.wad"), after.count(b"\x82.txt"), report.maps[0].name) == (2, 2, "É")


@pytest.mark.parametrize(
    ("fields", "cause"), [({"flags": 1}, "encrypted"), ({"method": 98}, "method (98)")]
)
def test_an_unreadable_entry_matters_only_if_it_is_a_map(fields, cause):
    data = zipped({"maps/a.wad": MAP, "music.ogg": b"a" * 99, "art.wad": MAP})
    message = refusal(patched(data, "maps/a.wad", **fields))
    assert message.startswith("mod.pk3: maps/a.wad: cannot read")
    assert cause in message
    before = patched(patched(data, "music.ogg", **fields), "art.wad", **fields)
    after, report = build(before)
    assert changed(before, after) == ["maps/a.wad"]
    assert cause in report.notices[0].message


def test_more_entries_than_sixteen_bits_count():
    after, _ = build(zipped({"maps/a.wad": MAP} | dict.fromkeys(map(str, range(65_535)), b""), 0))
    assert struct.unpack_from("<Q", after, after.rindex(b"PK\6\6") + 32) == (65_536,)
    assert zipfile.ZipFile(io.BytesIO(after)).read("65534") == b""


def test_extracted_maps_get_their_files_names():
    built = read_wad(Path(build(MAP, "out.wad")[1].output))
    data = zipped({"maps/start.wad": pack_wad(built + gl("GL_MAP01")), "maps/b.wad": MAP})
    build(data, "out.wad", extract=True, maps=["start"], nodes="keep")
    assert read_wad(Path("out.wad")) == [("START", b""), *built[1:], *gl("GL_START")]
    build(data, "out.wad", extract=True)
    assert read_wad(Path("out.wad")) == [("START", b""), *built[1:], ("B", b""), *built[1:]]


def test_outputs_that_make_no_sense_are_refused():
    data = zipped({"maps/a.wad": MAP, "maps/a_long_name.wad": MAP})
    assert "use --extract" in refusal(data, "out.WAD")
    assert "name of a PK3" in refusal(data, "mod.pk3", extract=True, maps=["a"])
    assert "A_LONG_NAME: cannot extract" in refusal(data, "out.wad", extract=True)
    Path("a.wad").write_bytes(MAP)
    with pytest.raises(bspforge.BspforgeError, match=r"mod\.pk3: a PK3 cannot be merged"):
        bspforge.build(["a.wad", "mod.pk3"], "out.wad")


def test_errors_name_the_pk3_the_entry_and_the_map():
    broken = pack_wad([(name, data[:4] if name == "VERTEXES" else data) for name, data in sample()])
    assert refusal(zipped({"a.wad": broken})).startswith("mod.pk3: a.wad: MAP01: linedef")
    assert refusal(zipped({"maps/a.wad": b"text"})).startswith("mod.pk3: maps/a.wad: not a WAD")
    assert "no map at maps/NAME.wad" in refusal(zipped({"mod/maps/a.wad": MAP}))


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("size", [100, 2_000_000])
def test_a_lying_size_is_refused(method, size):
    data = patched(zipped({"maps/a.wad": MAP + bytes(10**6)}, method), "maps/a.wad", size=size)
    assert "maps/a.wad: the entry is truncated or damaged" in refusal(data)


def test_archives_that_inflate_without_end_are_refused(monkeypatch):
    data = zipped(dict.fromkeys(["a.wad", "b.wad", "c.wad"], MAP))
    assert "overlaps another entry" in refusal(patched(data, "b.wad", start=0))
    assert "a.wad: it inflates to 4,000,000,000" in refusal(patched(data, "a.wad", size=4 * 10**9))
    large = data
    for name in ("a.wad", "b.wad", "c.wad"):
        large = patched(large, name, size=10**9)
    assert "inflate to 3,000,000,000 bytes" in refusal(large)
    for module, limit, value, text in [
        (pk3_wads, "MAX_LUMPS", 10, "10 lumps in all"),
        (pk3_wads, "MAX_WADS", 2, "has 3 WADs"),
        (pk3, "MAX_DIRECTORY_BYTES", 100, "the list of entries has"),
    ]:
        monkeypatch.setattr(module, limit, value)
        assert text in refusal(data)


@pytest.mark.parametrize("method", METHODS)
def test_damage_anywhere_gives_a_message_or_a_result(method):
    sound = zipped({"é.txt": b"a", "maps/a.wad": MAP}, method, zip64=True)
    chance, refused = random.Random(method), 0
    for _ in range(150):
        data = bytearray(sound)
        data[chance.randrange(-170, 170)] = chance.choice([0, 255, chance.randrange(256)])
        try:
            build(data, effort="fast", threads=1)
        except bspforge.BspforgeError:
            refused += 1
    assert 0 < refused < 150


@pytest.mark.parametrize("output", ["mod.pk3", "out.pk3"])
def test_a_pk3_saved_during_the_build_is_left_alone(output):
    source, newer = Path("mod.pk3"), zipped({"new.txt": b"", "maps/a.wad": MAP})
    source.write_bytes(zipped({"maps/a.wad": MAP}))
    with pytest.raises(bspforge.BspforgeError, match="saved again"):
        bspforge.build(source, output, progress=lambda _: source.write_bytes(newer))
    assert (list(Path().iterdir()), source.read_bytes()) == ([source], newer)


def test_both_commands_take_a_pk3(cli):
    Path("mod.pk3").write_bytes(zipped({"maps/start.wad": MAP}))
    assert zennode_command.dispatch(["mod.pk3", "start", "-o", "zen.pk3"]) == 0
    assert cli("build", "mod.pk3", "--maps", "start").returncode == 0
    assert "START" in cli("info", "zen.pk3").stdout
    assert cli("diff", "mod.pk3", "mod.pk3").returncode == 0
