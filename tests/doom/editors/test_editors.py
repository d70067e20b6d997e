"""`bspforge setup`, and saving maps as the editors do."""

import io
import json
import re
import sys
from importlib import resources

import pytest

from bspforge._cli import verbs
from bspforge._cli.editor_output import hiding_error_word
from kit import port_judge
from kit.editors import (
    EXE,
    KINDS,
    Udb,
    drawing_of,
    place_programs,
    run,
    slade_paths,
    slade_save,
    udb_complaint,
)
from mapkit import Drawing, maps_in, pack_wad, read_wad, rectangle

pytestmark = pytest.mark.process

PRESETS = {
    "bspforge_fast": "Testing",
    "bspforge_normal": "Saving",
    "bspforge_ports": "Release",
    "bspforge_smallest": "Vanilla release",
}
ZDBSP_LINES = ["-c", "-c -X", "-R", "-R -X", "-z", "-z -X", "-z -X -s016 -p128 -d032 -G -5"]
SLADE_SETTINGS = (
    b'/* mine */\r\ncvars\r\n{\r\n\tnodebuilder_id "zdbsp"\r\n\tauthor "J\xf6rg }"\r\n}\r\n'
    b'nodebuilder_paths\r\n{\r\n\tnone ""\r\n\tzdbsp "C:/old {1}/zdbsp.exe"\r\n'
    b'\tglbsp "C:/zennode /glbsp.exe"\r\n}\r\nexecutable_paths\r\n{\r\n\tzdbsp "x"\r\n}\r\n'
)


def describe(folder, file, program, lines):
    name = file.lower()
    presets = "".join(
        f'\t{name}_{i}\n\t{{\n\t\tcompiler = "{name}";\n\t\tparameters = "{line}";\n\t}}\n'
        for i, line in enumerate(lines)
    )
    (folder / f"{file}.cfg").write_text(
        f'compilers\n{{\n\t// what to run\n\t{name}\n\t{{\n\t\tinterface = "NodesCompiler";\n'
        f'\t\tprogram = "{program}{EXE}";\n\t}}\n}}\n\nnodebuilders\n{{\n{presets}}}\n'
    )


def check(lumps):
    (built,) = maps_in(lumps).values()
    port_judge.check(port := port_judge.PortMap(built))
    return port.format


@pytest.fixture
def programs(tmp_path):
    return place_programs(tmp_path / "Jörg's 地図 tools")


@pytest.fixture
def setup(programs, tmp_path):
    def command(*arguments, status=0):
        home = dict.fromkeys(("HOME", "APPDATA"), str(tmp_path))
        done = run(programs / f"bspforge{EXE}", "setup", *arguments, env=home)
        assert done.returncode == status, done.stderr
        return done.stdout + done.stderr

    return command


@pytest.fixture
def udb(tmp_path):
    """Its own entries for ZenNode and ZDBSP run our programs, which lie beside them."""
    folder = place_programs(tmp_path / "Doom Builder" / "Compilers" / "Nodebuilders")
    describe(folder, "ZenNode", "bspforge-zennode", ["%FI -o %FI", "-n3 -nq -rz %FI -o %FI"])
    describe(folder, "zdbsp", "bspforge-zdbsp", [f"{line} -o%FO %FI" for line in ZDBSP_LINES])
    return folder.parent.parent


@pytest.fixture
def slade(tmp_path, setup):
    (folder := tmp_path / "SLADE 3" / "config").mkdir(parents=True)
    (folder.parent / "portable").touch()
    (folder / "slade3.cfg").write_bytes(SLADE_SETTINGS)
    assert "C:/old {1}/zdbsp.exe" in setup("slade", folder.parent)
    return folder / "slade3.cfg"


@pytest.mark.parametrize("kind", KINDS)
def test_every_preset_of_udb_on_every_format(udb, setup, kind):
    setup("udb", udb)
    editor = Udb(udb)
    assert len(editor.presets) == 4 + 2 + 7
    for preset in editor.presets:
        lumps = editor.save(preset, drawing_of(kind))
        assert isinstance(lumps, list), (preset, lumps)
        form = check(lumps)
        if preset in PRESETS:
            assert editor.presets[preset]["title"] == f"bspforge - {PRESETS[preset]}"
            assert form == ("xgln" if kind == "udmf" else "vanilla")


def test_vanilla_release_guards_binary_maps(udb, setup):
    setup("udb", udb)
    drawing = drawing_of("doom")
    drawing.sides += drawing.sides[:1] * 33_000
    assert "vanilla's formats hold" in Udb(udb).save("bspforge_smallest", drawing)
    assert check(Udb(udb).save("bspforge_normal", drawing)) == "xnod"


def test_udb_shows_why_a_build_failed(udb, setup):
    setup("udb", udb)
    (drawing := drawing_of("doom")).lines[0].end = 500
    for preset in "bspforge_normal", "zennode_0", "zdbsp_0":
        assert "vertex 500" in Udb(udb).save(preset, drawing)


def test_a_real_config_is_read_after_udbs(udb):
    folder = udb / "Compilers" / "Nodebuilders"
    describe(folder, "zokumbsp", "bspforge-zennode", ["%FI -o %FI"])
    (folder / "ZenNode.cfg").write_text("-rz\n-nonsense\n")
    done = run(folder / f"bspforge-zennode{EXE}", "map.wad", cwd=udb)
    assert (done.returncode, "ZenNode.cfg:2: unknown switch" in done.stderr) == (2, True)


def test_setup_keeps_the_users_presets_and_can_be_repeated(udb, setup, programs):
    folder = udb / "Compilers" / "Nodebuilders"
    describe(folder, "bspforge", "bspforge-zennode", ["-n3 %FI -o %FI"])
    with (path := folder / "bspforge.cfg").open("a") as file:
        file.write('/* gone { compiler = "bspforge"; } */')
    before = {path: path.read_bytes() for path in folder.iterdir()}
    setup("udb", udb)
    after = {path: path.read_bytes() for path in folder.iterdir()}
    assert after == before | {path: after[path], folder / "bspforge.cfg.bak": before[path]}
    assert "up to date" in setup("udb", udb)
    assert after == {path: path.read_bytes() for path in folder.iterdir()}
    editor = Udb(udb)
    assert editor.compilers["bspforge"] == programs / f"bspforge-zennode{EXE}"
    assert check(editor.save("bspforge_0", drawing_of("doom"))) == "vanilla"
    assert "gone" not in editor.presets


def test_setup_keeps_a_changed_preset(udb, setup):
    setup("udb", udb)
    path = udb / "Compilers" / "Nodebuilders" / "bspforge.cfg"
    changed = path.read_bytes().replace(b'"build %FI"', b'"build %FI --effects all"')
    assert changed != path.read_bytes()
    path.write_bytes(changed)
    assert "up to date" in setup("udb", udb)
    assert path.read_bytes() == changed


def test_setup_takes_a_folder_as_windows_users_give_it(udb, setup):
    (udb / "Builder.exe").touch()
    assert "Wrote" in setup("udb", f'{udb}"')
    assert "up to date" in setup("udb", udb / "Builder.exe")
    assert "no such folder" in setup("udb", udb / "none", status=1)


def test_setup_from_a_download(udb, tmp_path, monkeypatch):
    folder = place_programs(tmp_path.resolve() / ("new\\tools" if EXE else 'new\\tools "1"'))
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr(sys, "executable", str(folder / f"bspforge{EXE}"))
    assert verbs.dispatch(["setup", "udb", str(udb)]) == 0
    assert Udb(udb).compilers["bspforge_zdbsp"] == folder / f"bspforge-zdbsp{EXE}"


def test_what_setup_refuses(udb, setup, programs, tmp_path):
    assert "FOLDER" in setup("udb", status=2)
    assert "Builder.exe" in setup("udb", tmp_path, status=1)
    (udb / "Compilers" / "bspforge.cfg").touch()
    assert "out of Compilers" in setup("udb", udb, status=1)
    assert (programs / "bspforge-zdbsp").as_posix() in setup("slade", status=1)
    assert "neither SLADE" in setup("slade", udb, status=1)
    (tmp_path / "slade3.cfg").write_bytes(SLADE_SETTINGS.partition(b"zdbsp.exe")[0])
    assert "not closed" in setup("slade", tmp_path, status=1)


def test_setup_changes_only_two_of_slades_paths(slade, setup, programs):
    zdbsp, zennode = (
        (programs / f"bspforge-{n}{EXE}").as_posix().encode() for n in ("zdbsp", "zennode")
    )
    expected = SLADE_SETTINGS.replace(b"C:/old {1}/zdbsp.exe", zdbsp)
    expected = expected.replace(b'glbsp.exe"\r\n', b'glbsp.exe"\r\n\tzennode "%s"\r\n' % zennode)
    assert "up to date" in setup("slade", slade.parent.parent)
    assert slade.read_bytes() == expected


def test_setup_finds_slades_settings(setup, tmp_path):
    homes = {"win32": "SLADE3", "darwin": "Library/Application Support/slade3"}
    (folder := tmp_path / homes.get(sys.platform, ".slade3")).mkdir(parents=True)
    (folder / "slade3.cfg").write_text("cvars\n{\n}\n")
    setup("slade")
    assert slade_paths(folder / "slade3.cfg").keys() == {"zdbsp", "zennode"}


@pytest.mark.parametrize("kind", KINDS)
def test_slade_gets_nodes_and_warnings(slade, kind):
    entry = resources.files("bspforge._doom.editors").joinpath("slade-nodebuilders.cfg").read_text()
    own = re.search(r'command = "(.*)"', entry)[1]
    choices = [("zdbsp", "--no-prune --gl --zero-reject --extended --comments", None)]
    choices += [("zennode", o, None) for o in ("-n3", "-ni -n2 -nu -rf -bc", "--format=auto")]
    choices += [("zennode", option, own) for option in re.findall(r'option "(.*?)"', entry)]
    (drawing := drawing_of(kind)).lines[0].flags |= 4
    for builder, options, command in choices:
        lumps, log = slade_save(slade, builder, options, drawing, command)
        check(lumps)
        assert "warning: MAP07: linedef 0 has the two-sided flag" in log


@pytest.mark.parametrize("options", ["-rz", "-mergevert", "-blockmap comp"])
def test_another_builders_options_do_not_reach_a_udmf_map(slade, options):
    lumps, log = slade_save(slade, "zennode", options, drawing_of("udmf"))
    assert dict(lumps)["ZNODES"].startswith(b"XGLN")
    assert "ignored" in log


@pytest.mark.parametrize("builder", ["zdbsp", "zennode"])
def test_slade_logs_a_failure(slade, builder):
    (drawing := drawing_of("doom")).lines[0].end = 500
    lumps, log = slade_save(slade, builder, "", drawing)
    assert (lumps, "error" in log, "vertex 500" in log) == (drawing.lumps("MAP07"), True, True)


@pytest.mark.parametrize(
    "line",
    ["bspforge build F", "bspforge build F --color always", "bspforge build F --json",
     "bspforge-zennode -c F -o F", "bspforge-zennode -bh F -o F", "bspforge-zdbsp F -o F"],
)  # fmt: skip
def test_a_good_build_never_says_error(programs, tmp_path, line):
    name = "Terror îrror.wad"
    (drawing := Drawing()).room(rectangle(0, 0, 64, 64))
    drawing.lines[0].flags |= 4
    (tmp_path / name).write_bytes(pack_wad(drawing.lumps("ERRORROR")))
    program, *words = (name if word == "F" else word for word in line.split())
    done = run(
        programs / f"{program}{EXE}",
        *words,
        cwd=tmp_path,
        env={"PYTHONIOENCODING": "utf-8" if "-bh" in line else "ascii"},
    )
    assert (done.returncode, udb_complaint(done)) == (0, "")
    assert "two-sided" in done.stdout + done.stderr
    assert "NODES" in dict(read_wad(tmp_path / name))
    if "--json" in line:
        assert json.loads(done.stdout)["output"] == name


def test_the_word_is_hidden_across_lines_and_writes(monkeypatch):
    monkeypatch.setattr(sys, "stdout", out := io.StringIO())
    with hiding_error_word():
        print("tower")
        print("Ro\br")
    assert out.getvalue() == "tower\nRo\b*\n"
