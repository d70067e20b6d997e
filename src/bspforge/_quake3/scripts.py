"""A map's materials: from its shader scripts, or else from the textures of those names."""

from dataclasses import replace

from PIL import Image

from bspforge._base.errors import printable
from bspforge._base.findings import Notice
from bspforge._quake3.files import GameFiles
from bspforge._quake3.images import Images, stem
from bspforge._quake3.scripts_index import index_scripts
from bspforge._quake3.scripts_shader import parse_shader
from bspforge._quake3.scripts_words import Words
from bspforge._scene.materials import Material, Sky, Stage


def _plain(name: str, lightmapped: bool) -> Material:
    if not lightmapped:
        return Material(name, (Stage((name,), colour="vertex"),))
    light = Stage(lightmap=True, coordinates="lightmap")
    return Material(name, (light, Stage((name,), blend=("dst_color", "zero"), depth_write=False)))


class Materials:
    """Makes a level's materials. Ask for all before `images` or `notices`, which decode them."""

    def __init__(self, files: GameFiles) -> None:
        self._notices: list[Notice] = []
        self._images = Images(files, self._notices)
        self._sources = index_scripts(files, self._notices)
        self._parsed: dict[str, Material | None] = {}

    @property
    def images(self) -> dict[str, Image.Image]:
        return self._images.finish()

    @property
    def notices(self) -> list[Notice]:
        self._images.finish()
        return list({notice.message: notice for notice in self._notices}.values())

    def material(self, name: str, lightmapped: bool) -> Material:
        key = stem(name)
        if key not in self._parsed:
            self._parsed[key] = self._parse(key)
        material = self._parsed[key] or _plain(name, lightmapped)
        stages = tuple(self._stage(stage, lightmapped) for stage in material.stages)
        sky = material.sky and self._sky(material.sky)
        return replace(material, name=name, stages=stages, sky=sky)

    def _parse(self, name: str) -> Material | None:
        if (source := self._sources.get(name)) is None:
            return None
        if source.fault:
            material, fault = None, (source.line, source.fault)
        else:
            words = Words(source)
            material = parse_shader(name, words)
            if words.fault is None:
                return material
            fault = words.fault
        message = f"{source.place}: line {fault[0]}: in {printable(name)}, {fault[1]}"
        self._notices.append(Notice(kind="broken-shader", message=message))
        return material

    def _stage(self, stage: Stage, lightmapped: bool) -> Stage:
        if stage.lightmap and not lightmapped:
            return replace(stage, lightmap=False, colour="vertex", coordinates="texture")
        return replace(stage, images=tuple(map(self._images.key, stage.images)))

    def _sky(self, sky: Sky) -> Sky:
        if sky.box and not self._images.find(sky.box[0]):  # the engine then draws no box
            self._images.report_missing(sky.box[0])
            return replace(sky, box=())
        return replace(sky, box=tuple(map(self._images.key, sky.box)))
