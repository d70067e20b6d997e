"""The downloads, unpacked and run as a mapper would; on Linux, the one for Windows under Wine.

They run only for the systems in BSPFORGE_DOWNLOADS, such as "linux windows". tools/package.py
makes the archives.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
import zipfile
from contextlib import ExitStack, contextmanager
from pathlib import Path, PureWindowsPath
from urllib.request import ProxyHandler, build_opener

import pytest
from PIL import Image, ImageGrab

import package
import wine
from kit.pictures import pk3
from kit.programs import COMMAND, iwad, program
from kit.screen import until, virtual_screen
from kit.worlds import SAMPLE as WORLD
from mapkit import corridor, pack_wad

pytestmark = pytest.mark.process

SYSTEMS = os.environ.get("BSPFORGE_DOWNLOADS", "").split()
SAMPLE = package.ROOT / "examples" / "sample.wad"
PROJECT = tomllib.loads((package.ROOT / "pyproject.toml").read_text("utf-8"))["project"]
AWKWARD = "my maps é Жук 地図"
SOURCE = pack_wad(corridor(4).lumps())
IN_WINDOWS = re.compile(
    r"(api-ms-win-.*|advapi32|bcrypt|gdi32|iphlpapi|kernel32|msvcrt|ole32|oleaut32|opengl32"
    r"|rpcrt4|shell32|user32|version|ws2_32)\.dll"
)

HOLD = """
import _winapi, sys
handle = _winapi.CreateFile(sys.argv[1], _winapi.GENERIC_READ, int(sys.argv[2]), 0, 3, 0, 0)
print("held", flush=True)
sys.stdin.read()
"""
SHARE_READ, SHARE_WRITE = 1, 2


class Download:
    def __init__(self, system, folder, variables):
        self.system, self.folder, self.variables = system, folder, variables
        self.launcher = [program("wine")] if system != package.HOST else []

    def command(self, name, *arguments):
        ending = ".exe" if self.system == "windows" else ""
        words = (self.path(word) if isinstance(word, Path) else word for word in arguments)
        return [*self.launcher, self.folder / f"{name}{ending}", *words]

    def path(self, path):
        return wine.windows_path(path) if self.launcher else str(path)

    def run(self, *arguments, name="bspforge", status=0, **variables):
        done = subprocess.run(
            self.command(name, *arguments),
            env=self.variables | variables,
            input="",
            capture_output=True,
            encoding="latin-1",
            timeout=300,
        )
        assert done.returncode == status, done.stderr
        assert "Traceback" not in done.stderr
        return done

    @contextmanager
    def start(self, *arguments, **variables):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        command, variables = self.command("bspforge", *arguments), self.variables | variables
        with subprocess.Popen(command, env=variables, encoding="latin-1", **pipes) as process:
            try:
                yield process
            finally:
                process.kill()

    @contextmanager
    def holding(self, path, sharing):
        """Another program has the file open."""
        if self.system != "windows":
            with path.open("rb"):
                yield
            return
        python = package.ROOT / "build/package/windows/python/python.exe"
        command = [*self.launcher, python if self.launcher else sys.executable, "-c", HOLD]
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        command += self.path(path), str(sharing)
        with subprocess.Popen(command, env=self.variables, text=True, **pipes) as holder:
            assert holder.stdout.readline() == "held\n"
            yield

    def only_on(self, system):
        if self.system != system:
            pytest.skip(f"concerns {system}")


@pytest.fixture(scope="module", params=SYSTEMS)
def download(request, tmp_path_factory):
    system, folder = request.param, tmp_path_factory.mktemp("download") / AWKWARD
    if system == "macos":
        subprocess.run(["ditto", "-x", "-k", package.archive_path(system), folder], check=True)
    else:
        trusted = {"filter": "tar"} if system == "linux" and sys.version_info >= (3, 12) else {}
        shutil.unpack_archive(package.archive_path(system), folder, **trusted)
    assert os.listdir(folder) == ["bspforge"]
    with ExitStack() as cleanup:
        if sys.platform == "linux":  # Wine keeps the screen that it starts with
            patch = cleanup.enter_context(pytest.MonkeyPatch.context())
            patch.setenv("DISPLAY", cleanup.enter_context(virtual_screen()))
        if system == package.HOST:  # with no Python on the path, nor anything else
            variables = os.environ | {"PATH": str(folder)}
        else:  # Wine gives Windows a path of its own
            variables = cleanup.enter_context(wine.session())
        yield Download(system, folder / "bspforge", variables)


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def checkout(*arguments):
    subprocess.run([*COMMAND, *arguments], check=True, capture_output=True)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """SOURCE, as the checkout builds it."""
    path = tmp_path_factory.mktemp("built") / "map.wad"
    path.write_bytes(SOURCE)
    checkout("build", path)
    return path.read_bytes()


@pytest.fixture
def wad(tmp_path):
    path = tmp_path / AWKWARD / f"{AWKWARD}.wad"
    path.parent.mkdir()
    path.write_bytes(SOURCE)
    return path


def test_it_is_small_and_complete(download):
    assert package.archive_path(download.system).stat().st_size <= 60_000_000
    assert PROJECT["version"] in download.run("--version").stdout
    assert (download.folder / "editors" / "bspforge.cfg").exists()
    owners = {path.name.lower() for path in (download.folder / "licences").iterdir()}
    needs = [*PROJECT["dependencies"], *PROJECT["optional-dependencies"]["view"]]
    assert owners >= {"python", "pyinstaller", "nanobind", *(n.split(">")[0] for n in needs)}


def test_it_needs_no_library_that_windows_lacks(download):
    """Wine has stand-ins for Visual C++'s runtime, so running there does not show this."""
    download.only_on("windows")
    files = [path for path in download.folder.rglob("*") if path.suffix in (".dll", ".pyd", ".exe")]
    command = [program("objdump"), "-p", *files]
    headers = subprocess.run(command, check=True, capture_output=True).stdout.decode("latin-1")
    needed = {name.lower() for name in re.findall(r"DLL Name: (\S+)", headers)}
    assert "vcruntime140.dll" in needed
    absent = needed - {path.name.lower() for path in files}
    assert not {name for name in absent if not IN_WINDOWS.fullmatch(name)}


def test_freedoom_builds_to_the_checkouts_bytes(download, rebuilt):
    download.run("build", iwad("freedoom2"), "-o", "out.wad", "--reject", "exact")
    assert Path("out.wad").read_bytes() == rebuilt("freedoom2").read_bytes()


def test_a_build_in_place_with_an_awkward_path(download, wad, built):
    download.run("build", wad)
    assert wad.read_bytes() == built
    assert os.listdir(wad.parent) == [wad.name]


def test_a_pk3_is_built_in_place(download, built):
    Path("mod.pk3").write_bytes(pk3({"maps/MAP01.wad": SOURCE}))
    download.run("build", "mod.pk3")
    with zipfile.ZipFile("mod.pk3") as archive:
        assert archive.read("maps/MAP01.wad") == built


@pytest.mark.parametrize("padding", [0, 100_000], ids=["grows", "shrinks"])
def test_a_file_that_an_engine_has_open_is_built(download, wad, built, padding):
    wad.write_bytes(SOURCE + bytes(padding))
    with download.holding(wad, SHARE_READ | SHARE_WRITE):
        download.run("build", wad)
    assert wad.read_bytes() == built
    assert os.listdir(wad.parent) == [wad.name]


def test_a_file_that_no_other_may_write_is_left_with_one_message(download, wad):
    download.only_on("windows")
    with download.holding(wad, SHARE_READ):
        (message,) = download.run("build", wad, status=1).stderr.splitlines()
    assert "another program has the file open" in message
    assert wad.read_bytes() == SOURCE
    assert os.listdir(wad.parent) == [wad.name]


def test_letters_outside_the_code_page_are_escaped(download, wad):
    download.only_on("windows")
    assert r"\u0416\u0443\u043a" in download.run("info", wad.with_stem("Жук"), status=1).stderr


def test_a_console_with_a_legacy_code_page(download, wad, built):
    download.only_on("windows")
    if not download.launcher:
        pytest.skip("needs Wine, which makes a console of a terminal")
    forge = download.path(download.folder / "bspforge.exe")
    variables = download.variables | {"FORGE": forge, "MAP": download.path(wad)}
    Path("run.bat").write_text('chcp 437\n"%FORGE%" build "%MAP%" && "%FORGE%" info "%MAP%"\n')
    command = [program("script"), "-qec", "stty cols 200 rows 50; wine cmd /c run.bat", os.devnull]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, env=variables, **pipes) as console:
        shown = console.stdout.read().decode()
    assert "MAP01" in shown
    assert "Traceback" not in shown
    assert wad.read_bytes() == built


@pytest.mark.parametrize("name", sorted(PROJECT["scripts"].keys() - {"bspforge"}))
def test_the_other_programs_build(download, wad, name):
    download.run(wad, "-o", "out.wad", name=name)
    module, function = PROJECT["scripts"][name].split(":")
    ours = [sys.executable, "-c", f"import {module}; {module}.{function}()"]
    subprocess.run([*ours, wad, "-o", "expected.wad"], check=True, capture_output=True)
    assert Path("out.wad").read_bytes() == Path("expected.wad").read_bytes()


def test_info_and_diff(download, wad):
    download.run("build", wad, "-o", "out.wad")
    assert "MAP01" in download.run("info", "out.wad").stdout
    assert json.loads(download.run("diff", "out.wad", "out.wad", "--json").stdout)


@pytest.mark.parametrize(
    "arguments",
    [
        ("check", "map.wad", "--html", "out.html"),
        ("export", SAMPLE, "-o", "out.json"),
        ("patch", SAMPLE, "--compat", "fix.txt", "-o", "out.wad"),
    ],
    ids=lambda arguments: arguments[0],
)
def test_a_verb_writes_what_the_checkout_does(download, arguments):
    Path("fix.txt").write_text('"sample.wad" { map MAP01 { side 0 set offset 4, 8; } }')
    checkout("build", SAMPLE, "-o", "map.wad")
    download.run(*arguments)
    made = Path(arguments[-1]).read_bytes()
    Path(arguments[-1]).unlink()
    checkout(*arguments)
    assert made == Path(arguments[-1]).read_bytes()


def test_export_of_a_site_and_of_a_world_with_models(download):
    download.run("export", SAMPLE, "-o", "site/")
    checkout("export", SAMPLE, "-o", "expected/")
    made, expected = (
        {path.relative_to(top) for path in Path(top).rglob("*")} for top in ("site", "expected")
    )
    assert made == expected
    world = WORLD / "World.ozone"
    assert download.run("export", world, "--carve", "-o", "world.glb").stderr == ""
    assert Path("world.glb").read_bytes().startswith(b"glTF")


def test_font(download):
    Path("fonts.txt").write_text('font Score { characters { "0" STTNUM0 default; } }')
    download.run("font", "fonts.txt", "--wad", iwad("freedoom2"), "--text", "00", "-o", "out.png")
    with Image.open("out.png") as picture:
        assert picture.getbbox()


def test_play_serves_the_map(download):
    fetch = build_opener(ProxyHandler({})).open
    with download.start("play", SAMPLE, "--no-open") as server:
        url = re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())[0]
        with fetch(url, timeout=60) as page, fetch(f"{url}maps/MAP01.js", timeout=60) as level:
            assert b"maps/MAP01.js" in page.read()
            assert b"sectors" in level.read()


def test_the_browser_gets_the_users_library_path(download, tmp_path):
    download.only_on("linux")
    browser, seen = tmp_path / "browser", tmp_path / "seen"
    browser.write_text(f'#!/bin/sh\necho "$LD_LIBRARY_PATH" > {seen}\n')
    browser.chmod(0o755)
    with download.start("play", SAMPLE, BROWSER=str(browser), LD_LIBRARY_PATH="/mine"):
        assert until(lambda: seen.exists() and seen.read_text()) == "/mine\n"


def test_view_takes_a_picture(download):
    if sys.platform != "linux":
        pytest.skip("needs Mesa's software renderer")
    # Wine's desktop inherits the pipes and stays, so their end would never come.
    with download.start("view", "--shot", "out.png", "--shot-res", "64x48", "--shot-hud") as viewer:
        assert viewer.wait(timeout=120) == 0
    with Image.open("out.png") as picture:
        assert len(picture.getcolors(64 * 48)) > 50


def test_view_opens_a_window(download):
    download.only_on("linux")
    with download.start("view") as viewer:

        def is_drawn():
            assert viewer.poll() is None, viewer.stderr.read()
            return ImageGrab.grab(xdisplay=download.variables["DISPLAY"]).getcolors(500) is None

        until(is_drawn)


def test_setup_names_the_downloads_program(download):
    Path("udb/Compilers/Nodebuilders").mkdir(parents=True)
    download.run("setup", "udb", "udb")
    (settings,) = Path("udb").rglob("bspforge.cfg")
    named = re.findall(r'program = "(.*)"', settings.read_text("utf-8"))
    folders = {PureWindowsPath(path).parent for path in named}
    assert folders == {PureWindowsPath(download.path(download.folder.resolve()))}
