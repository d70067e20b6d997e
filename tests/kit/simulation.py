"""Runs the browser game's simulation in node."""

import json
import subprocess
from pathlib import Path

import pytest

import bspforge
from kit.programs import program
from mapkit import pack_wad

SIM = (Path(__file__).parents[2] / "src/bspforge/_doom/play/web/sim").as_uri()

SCRIPT = """
import {{ readFileSync }} from "node:fs";
import {{ IDLE, World }} from "{sim}/world.js";
const map = JSON.parse(readFileSync("map.json", "utf8"));
const world = new World(map, {options});
const {{ body }} = world.player, {{ sectors }} = world.level;
const run = (command, tics = 1) => {{
  while (tics-- > 0) world.tick({{ ...IDLE, ...command }});
}};
const load = (name) => import(`{sim}/${{name}}.js`);
console.log(JSON.stringify(await (async () => {{ {code} }})()));
"""


@pytest.fixture
def simulate(tmp_path):
    """Returns what `code` returns. It has world, body, sectors, run(), load(), World and map.

    The map is a Drawing, or a WAD's path with `name`. `art` is an IWAD's.
    """

    def run(drawing, code, name="MAP01", art=None, **options):
        wad = drawing
        if not isinstance(wad, Path):
            (wad := tmp_path / "map.wad").write_bytes(pack_wad(drawing.lumps()))
        bspforge.export([*filter(None, [art]), wad], tmp_path / "map.json", map=name)
        script = SCRIPT.format(sim=SIM, options=json.dumps(options), code=code)
        command = [program("node"), "--input-type=module"]
        result = subprocess.run(
            command, input=script, cwd=tmp_path, capture_output=True, text=True, timeout=120
        )
        assert result.returncode == 0, result.stderr
        return json.loads(result.stdout)

    return run
