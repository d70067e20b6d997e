"""Reading and changing records through the public API, in each format."""

import copy
import inspect
import pickle
import pydoc
import typing

import pytest

import bspforge
from kit.judge import Built, check
from kit.port_judge import PortMap
from kit.port_judge import check as check_port_map
from mapkit import Drawing, maps_in, pack_wad, read_wad, rectangle

FORMATS = pytest.mark.parametrize("form", ["doom", "hexen", "udmf"])


def two_rooms(form):
    drawing = Drawing(hexen=form == "hexen", udmf=form == "udmf")
    drawing.room(rectangle(0, 0, 128, 128))
    drawing.room(rectangle(128, 0, 256, 128), floor=8, tag=3)
    drawing.things.append((64, 64, 90, 1))
    return drawing


@pytest.fixture
def opened(tmp_path):
    def load(lumps):
        (path := tmp_path / "map.wad").write_bytes(pack_wad(lumps))
        wad = bspforge.load_wad(path)
        return wad, wad.maps["map01"]

    return load


def reloaded(wad, tmp_path):
    wad.save(tmp_path / "out.wad")
    return bspforge.load_wad(tmp_path / "out.wad").maps["MAP01"]


@FORMATS
def test_every_format_reads_alike(opened, form):
    _, level = opened(two_rooms(form).lumps())
    assert (level.name, level.format) == ("MAP01", form)
    tables = level.vertices, level.linedefs, level.sidedefs, level.sectors, level.things
    assert list(map(len, tables)) == [6, 7, 8, 2, 1]
    door, sector, thing = level.linedefs[2], level.sectors[-1], level.things[0]
    assert (door.start.x, door.start.y, door.end.x, door.end.y) == (128, 128, 128, 0)
    assert (door.flags, door.back.sector, door.front.upper) == ({"twosided"}, sector, "STARTAN3")
    assert (level.linedefs[0].back, door.special, door.tag, door.args) == (None, 0, 0, (0,) * 5)
    assert (sector.floor, sector.ceiling, sector.light, sector.tag) == (8, 128, 192, 3)
    assert (thing.type, thing.x, thing.y, thing.z, thing.angle) == (1, 64, 64, 0, 90)
    assert {"skill1", "skill5", "single"} <= thing.flags


@FORMATS
def test_every_field_is_saved(opened, tmp_path, form):
    wad, level = opened(two_rooms(form).lumps())
    action = {"tag": 9} if form == "doom" else {"args": (1, 2, 3, 4, 255)}
    edits = {
        "vertices": {"x": -16, "y": -8},
        "sectors": {"floor": -8, "ceiling": 72, "floor_flat": "A", "ceiling_flat": "12345678"}
        | {"light": 96, "special": 9, "tag": 40_000},
        "sidedefs": {"upper": "U", "lower": "L", "middle": "M\\", "offset_x": -3, "offset_y": 5},
        "linedefs": {"special": 11, "flags": {"blocking", "secret"}} | action,
        "things": {"type": 3001, "x": 32, "y": 33, "angle": 270, "flags": {"skill3", "dm"}}
        | ({} if form == "doom" else {"z": 8, "id": 7, "special": 80} | action),
    }
    if form == "hexen":
        edits["linedefs"]["flags"].add("playeruse")
    for table, values in edits.items():
        for field, value in values.items():
            setattr(getattr(level, table)[0], field, value)
    saved = reloaded(wad, tmp_path)
    for table, values in edits.items():
        assert {field: getattr(getattr(saved, table)[0], field) for field in values} == values


@pytest.mark.parametrize(
    ("form", "table", "field", "value", "reason"),
    [
        ("doom", "sectors", "light", 40_000, "-32768 to 32767"),
        ("doom", "sectors", "floor", "8", "a whole number"),
        ("doom", "sectors", "floor_flat", "NINELETTERS", "8 ASCII"),
        ("doom", "vertices", "x", 0.5, "a whole number"),
        ("doom", "vertices", "x", float("inf"), "a whole number"),
        ("doom", "linedefs", "args", [1], "no arguments"),
        ("doom", "linedefs", "front", 99, "none of this map's 8 sidedef"),
        ("doom", "linedefs", "front", None, "none of this map's"),
        ("doom", "linedefs", "flags", {"solid"}, "but no solid"),
        ("doom", "linedefs", "flags", "blocking", "a set of names"),
        ("doom", "things", "z", 8, "has none in Doom's format"),
        ("doom", "things", "flags", {"skill1"}, "skill1 and skill2 go together"),
        ("udmf", "linedefs", "tag", -5, "not negative"),
        ("udmf", "sectors", "tag", -1, "not negative"),
        ("hexen", "linedefs", "special", 256, "0 to 255"),
        ("hexen", "linedefs", "tag", 1, "has none in Hexen's format"),
        ("hexen", "linedefs", "args", [0] * 6, "up to five"),
        ("hexen", "linedefs", "flags", {"playeruse", "impact"}, "one trigger"),
        ("udmf", "vertices", "x", float("nan"), "-32768"),
        ("udmf", "sectors", "light", 2**31, "2147483647"),
        ("udmf", "sidedefs", "middle", "A\nB", "must be a name"),
    ],
)
def test_a_value_that_does_not_fit_names_its_record(
    opened, tmp_path, form, table, field, value, reason
):
    wad, level = opened(two_rooms(form).lumps())
    with pytest.raises(bspforge.BspforgeError, match=rf"map.wad: MAP01: \w+ 0: {field} .*{reason}"):
        setattr(getattr(level, table)[0], field, value)
    wad.save(tmp_path / "out.wad")
    assert (tmp_path / "out.wad").read_bytes() == (tmp_path / "map.wad").read_bytes()


def test_a_misspelt_field_is_no_silent_edit(opened):
    _, level = opened(two_rooms("doom").lumps())
    with pytest.raises(AttributeError):
        level.sectors[0].lihgt = 160
    with pytest.raises(IndexError, match="MAP01: there is no sector 2"):
        level.sectors[2]


@FORMATS
def test_a_map_is_made_from_nothing(tmp_path, form):
    wad = bspforge.Wad()
    level = wad.add_map("map07", form)
    room = level.sectors.add()
    outline = [(0, 0), (0, 256), (128, 256), (128, 128), (256, 128), (256, 0)]
    corners = [level.vertices.add(*point) for point in outline]
    for start, end in zip(corners, corners[1:] + corners[:1], strict=True):
        level.linedefs.add(start, end, level.sidedefs.add(room, middle="startan3"))
    level.things.add(1, 64, 64)
    assert (level.sector_at(64, 64), level.sector_at(200, 200)) == (room, None)
    (report,) = wad.save(tmp_path / "new.wad").maps
    assert (report.name, report.format, report.notices) == ("MAP07", form, ())
    lumps = maps_in(read_wad(tmp_path / "new.wad"))["MAP07"]
    check_port_map(PortMap(lumps)) if form == "udmf" else check(Built(lumps))
    assert [f.kind for f in bspforge.check(tmp_path / "new.wad").maps[0].findings] == ["no-exit"]


@pytest.mark.parametrize(
    "name", ["", "NINELETTER", "É1M1", "things", "MAP01", "ENDMAP", "znodes", "GL_MAP01", "LEAFS"]
)
def test_a_new_map_needs_a_name_of_its_own(opened, name):
    wad, _ = opened(two_rooms("doom").lumps())
    with pytest.raises(bspforge.BspforgeError, match=r"name|already"):
        wad.add_map(name)


@FORMATS
def test_records_follow_a_removal(opened, tmp_path, form):
    wad, level = opened(two_rooms(form).lumps())
    west, east = level.sectors
    with pytest.raises(bspforge.BspforgeError, match="sector 0 cannot be removed: sidedef 0"):
        level.sectors.remove(west)
    door = level.linedefs[2]
    door.start, door.end, door.front, door.back = door.end, door.start, door.back, None
    for line in level.linedefs:
        if line.front.sector == west:
            level.linedefs.remove(line)
    level.sidedefs.remove(*(side for side in level.sidedefs if side.sector == west))
    level.vertices.remove(0, 1)
    level.sectors.remove(west)
    assert (east.index, door.index, west in level.sectors) == (0, 0, False)
    with pytest.raises(bspforge.BspforgeError, match="this sector has been removed"):
        west.light = 0
    saved = reloaded(wad, tmp_path)
    assert {(line.start.x, line.start.y) for line in saved.linedefs} == set(
        rectangle(128, 0, 256, 128)
    )
    assert [(line.front.sector.floor, line.flags - {"blocking"}) for line in saved.linedefs] == [
        (8, set())
    ] * 4


@FORMATS
def test_a_refused_record_is_not_added(opened, tmp_path, form):
    wad, level = opened(two_rooms(form).lumps())
    with pytest.raises(ValueError, match="vertex 6: y cannot be 40000"):
        level.vertices.add(0, 40_000)
    assert len(level.vertices) == len(reloaded(wad, tmp_path).vertices) == 6
    assert (tmp_path / "out.wad").read_bytes() == (tmp_path / "map.wad").read_bytes()


def test_textmap_keeps_what_it_does_not_know(opened, tmp_path):
    text = two_rooms("udmf").textmap().replace("\n", "\r\n")
    text = "// mine\r\n" + text.replace("lightlevel = 192;", "LightLevel=192 ; /* dim */ xx=1.50;")
    lumps = [("MAP01", b""), ("TEXTMAP", text.encode() + b"odd { a = 1; }"), ("ENDMAP", b"")]
    wad, level = opened(lumps)
    level.sectors[0].light = 160
    level.vertices[0].x = 0.1
    assert reloaded(wad, tmp_path).vertices[0].x == 0.1
    expected = lumps[1][1].replace(b"=192", b"=160", 1).replace(b"x = 0.0", b"x = 0.1", 1)
    assert dict(read_wad(tmp_path / "out.wad"))["TEXTMAP"] == expected


@pytest.mark.parametrize("name", ["vertices", "linedefs", "sidedefs", "sectors", "things"])
def test_a_sequence_of_records_cannot_be_replaced(opened, name):
    _, level = opened(two_rooms("doom").lumps())
    with pytest.raises(AttributeError, match=f"use {name}.add and {name}.remove"):
        setattr(level, name, [])


def test_slips_get_a_plain_answer(opened):
    wad, level = opened(two_rooms("doom").lumps())
    with pytest.raises(ValueError, match=r"write remove\(\*records\)"):
        level.things.remove([level.things[0]])
    with pytest.raises(TypeError, match="a sector's index is a whole number, not '1'"):
        level.sectors["1"]
    for part in wad, wad.maps, level, level.sectors, level.sectors[0]:
        for duplicate in copy.deepcopy, pickle.dumps:
            with pytest.raises(TypeError, match="use load_wad for each copy"):
                duplicate(part)
    formats = typing.get_type_hints(bspforge.Level.format.fget)["return"]
    assert typing.get_args(formats) == ("doom", "hexen", "udmf")


@pytest.mark.parametrize("name", ["textures/Wall_é.png".encode(), b"Wall_\xe9"])
def test_a_name_in_udmf_is_copied_as_written(opened, tmp_path, name):
    text = two_rooms("udmf").textmap().encode().replace(b"STARTAN3", name)
    wad, level = opened([("MAP01", b""), ("TEXTMAP", text), ("ENDMAP", b"")])
    level.sectors[0].floor_flat = level.sidedefs[0].middle
    wad.save(tmp_path / "out.wad")
    assert dict(read_wad(tmp_path / "out.wad"))["TEXTMAP"].count(name) == text.count(name) + 1


@pytest.mark.parametrize(("namespace", "none"), [("zdoom", b"id = -1;"), ("doom", b"id = 0;")])
def test_a_linedef_loses_its_tag_in_the_way_of_its_namespace(tmp_path, namespace, none):
    wad = bspforge.Wad()
    level = wad.add_map("MAP01", "udmf", namespace=namespace)
    side = level.sidedefs.add(level.sectors.add())
    ends = [level.vertices.add(*point) for point in rectangle(0, 0, 64, 64)]
    line, *_ = [level.linedefs.add(ends[i - 1], ends[i], side, special=11) for i in range(4)]
    assert ("playercross" in line.flags) == (namespace == "zdoom")
    for line.tag in 7, 0:
        wad.save(tmp_path / "out.wad")
    assert none in dict(read_wad(tmp_path / "out.wad"))["TEXTMAP"]


def test_a_script_can_mend_a_wrong_number(opened, tmp_path):
    drawing = two_rooms("doom")
    drawing.lines[0].end = 50
    wad, level = opened(drawing.lumps())
    with pytest.raises(bspforge.BspforgeError, match="linedef 0: its end is vertex 50"):
        _ = level.linedefs[0].end
    level.linedefs[0].end = 1
    assert reloaded(wad, tmp_path).sector_at(64, 64).index == 0


@pytest.mark.parametrize("name", bspforge.__all__)
def test_pythons_tools_understand_the_api(name):
    public = getattr(bspforge, name)
    assert inspect.getdoc(public).splitlines()[0] in pydoc.render_doc(public)
    hints = typing.get_type_hints(public)
    if inspect.isfunction(public):
        assert {*inspect.signature(public).parameters, "return"} == hints.keys()
    elif hints:
        assert inspect.signature(public).parameters.keys() == hints.keys()
    for _, member in inspect.getmembers(public, inspect.isfunction):
        typing.get_type_hints(member)


def test_options_show_their_choices_and_defaults():
    assert (
        typing.get_type_hints(bspforge.BuildOptions)["blockmap"] == typing.Literal["build", "keep"]
    )
    assert inspect.signature(bspforge.BuildOptions).parameters["effort"].default == "normal"
