import io
import json
import struct
import subprocess
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from bspforge._doom.scene.scene import load_scene
from bspforge._levels.opening import open_level
from bspforge._levels.sources import identify
from bspforge._scene.action import Part
from bspforge._scene.gltf import encode_glb
from bspforge._scene.materials import Material, Movement, Sky, Stage, Wave
from bspforge._scene.model import FACE, VERTEX, Pose, Scene
from kit.programs import iwad, program, require
from kit.worlds import SAMPLE

VALIDATOR = Path(__file__).parents[2] / "node_modules" / "gltf-validator"
VALIDATE = """
require(process.argv[1]).validateBytes(new Uint8Array(require("fs").readFileSync(0)))
  .then((report) => console.log(JSON.stringify(report.issues)));
"""

LIT = Material("lit", (Stage(lightmap=True), Stage(("a",), blend=("dst_color", "zero"))))
GRATE = Material("grate", (Stage(("b",), alpha_test="ge128", colour="vertex"),), cull="none")
GLOW = Material("glow", (Stage(("a",), blend=("one", "one"), colour=Wave("sin", 2, 1, 0, 1)),))
STAIN = Material("stain", (Stage(("a",), blend=("zero", "src_color")),))
INSIDE = Material("inside", (Stage(),), cull="front")
UNSEEN = Material("clip"), Material("sky", (Stage(("a",)),), sky=Sky())


def scene_of(*materials):
    """Each material is on the same triangle, twice."""
    vertices = np.zeros(4, VERTEX)
    vertices["position"][1:] = (0, 0, 64), (32, 0, 64), (0, 96, 64)
    vertices["texture"] = 1, 2
    vertices["colour"] = 255, 0, 255, 0
    faces = np.array([(i, 0, 3) for i in range(len(materials))] * 2, FACE)
    images = {"a": Image.new("RGB", (2, 2), (51, 0, 0)), "b": Image.new("RGBA", (4, 4))}
    indices, lightmap = np.array([1, 2, 3], np.uint32), Image.new("RGB", (2, 2), (128, 255, 0))
    return Scene(
        "é", vertices, indices, faces, list(materials), images, [Pose((0, 0, 0))], lightmap
    )


class Glb:
    def __init__(self, *materials, **fields):
        data = encode_glb(replace(scene_of(*materials), **fields))
        (size,) = struct.unpack_from("<I", data, 12)
        self.json, self._binary = json.loads(data[20 : 20 + size]), data[28 + size :]
        self.primitives = self.json["meshes"][0]["primitives"]

    def _view(self, record):
        view = self.json["bufferViews"][record["bufferView"]]
        return self._binary[view["byteOffset"] :][: view["byteLength"]]

    def values(self, name, kind):
        numbers = self.primitives[0]["attributes"] | {"indices": self.primitives[0]["indices"]}
        accessor = self.json["accessors"][numbers[name]]
        return np.frombuffer(self._view(accessor), kind).reshape(accessor["count"], -1)

    def pixel(self, material):
        texture = self.json["materials"][material]["pbrMetallicRoughness"]["baseColorTexture"]
        image = self.json["images"][self.json["textures"][texture["index"]]["source"]]
        return Image.open(io.BytesIO(self._view(image))).getpixel((0, 0))


def test_it_is_in_metres_with_y_up():
    glb = Glb(LIT)
    assert glb.values("POSITION", "<f4").tolist() == [[0, 2, 0], [1, 2, 0], [0, 2, -3]]
    assert glb.values("indices", "<u4").ravel().tolist() == [0, 1, 2] * 2
    assert Glb(INSIDE).values("indices", "<u4").ravel().tolist() == [2, 1, 0] * 2


def test_each_drawn_material_is_one_primitive():
    glb = Glb(*UNSEEN, LIT, GRATE, GLOW, STAIN)
    assert len(glb.primitives) == 4
    assert [(m["name"], m["alphaMode"], m["doubleSided"]) for m in glb.json["materials"]] == [
        ("lit", "OPAQUE", False),
        ("grate", "MASK", True),
        ("glow", "BLEND", False),
        ("stain", "BLEND", False),
    ]
    assert [glb.pixel(i) for i in (0, 2, 3)] == [(51, 0, 0), (51, 0, 0, 51), (0, 0, 0, 240)]


def test_light_is_in_linear_vertex_colours():
    lit = Glb(LIT)
    assert lit.values("COLOR_0", "<u2")[0] / 65535 == pytest.approx([0.22, 1, 0, 1], abs=0.01)
    assert lit.json["materials"][0]["occlusionTexture"]["texCoord"] == 1
    assert Glb(GRATE).values("COLOR_0", "<u2")[0].tolist() == [65535, 0, 65535, 65535]


def test_texture_coordinates_keep_their_scale_and_transform():
    moves = ("scale", (2, 3)), ("scroll", (9, 9)), ("transform", (0, 1, -1, 0, 10, 20))
    stage = Stage(("a",), movements=tuple(Movement(*move) for move in moves))
    assert Glb(Material("m", (stage,))).values("TEXCOORD_0", "<f4")[0].tolist() == [4, 22]


def test_parts_and_spawns_are_named_nodes():
    parts = [Part("door", "mover", [1], (32, 0, 64)), Part("unseen", "item", [])]
    glb = Glb(LIT, parts=parts, spawns=[Pose((0, 64, 0), 90)])
    nodes = {node["name"]: node for node in glb.json["nodes"]}

    def children(name):
        return [glb.json["nodes"][number]["name"] for number in nodes[name]["children"]]

    assert children("é") == ["movers", "items", "spawns"]
    assert [children(name) for name in children("é")] == [["door"], ["unseen"], ["spawn 1"]]
    assert (len(glb.values("indices", "<u4")), len(glb.json["materials"])) == (3, 1)
    glb.primitives = glb.json["meshes"][nodes["door"]["mesh"]]["primitives"]
    corners = glb.values("POSITION", "<f4") + nodes["door"]["translation"]
    assert corners.tolist() == [[0, 2, 0], [1, 2, 0], [0, 2, -3]]
    assert nodes["spawn 1"]["translation"] == [0, 0, -2]
    assert nodes["spawn 1"]["rotation"] == pytest.approx([0, 1, 0, 0])


@pytest.mark.process
@pytest.mark.parametrize(
    "make",
    [
        lambda: scene_of(LIT, GRATE, GLOW, STAIN, INSIDE, *UNSEEN),
        lambda: scene_of(*UNSEEN),
        lambda: load_scene([str(iwad("freedoom2"))], "MAP01", None),
        lambda: open_level(identify([str(SAMPLE / "World.ozone")])),
        lambda: open_level(identify([str(SAMPLE / "Traps.ozone")]), carve=True),
    ],
    ids=["materials", "empty", "freedoom", "world", "carved"],
)
def test_khronos_validator_accepts_it(make):
    require(VALIDATOR.exists(), "gltf-validator")
    command = [program("node"), "-e", VALIDATE, str(VALIDATOR)]
    result = subprocess.run(
        command, input=encode_glb(make()), capture_output=True, check=True, timeout=60
    )
    issues = json.loads(result.stdout)
    assert (issues["numErrors"], issues["numWarnings"]) == (0, 0), issues["messages"]
