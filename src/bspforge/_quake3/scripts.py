"""A map's materials: from its shader scripts, or else from the textures of those names."""

from dataclasses import replace

from PIL import Image

from bspforge._base.errors import printable
from bspforge._base.findings import Notice
from bspforge._quake3.files import GameFiles
from bspforge._quake3.images import Images, missing_notice, stem
from bspforge._quake3.scripts_index import index_scripts
from bspforge._quake3.scripts_shader import parse_shader
from bspforge._quake3.scripts_words import Words
from bspforge._scene.materials import FogVolume, Material, Sky, Stage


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
        missing = [missing_notice(self._images.missing)] if self._images.missing else []
        return [*{notice.message: notice for notice in self._notices}.values(), *missing]

    def material(self, name: str, lightmapped: bool) -> Material:
        material = self._script(name) or _plain(name, lightmapped)
        stages = tuple(self._stage(stage, lightmapped) for stage in material.stages)
        sky = material.sky and self._sky(material.sky)
        return replace(material, name=name, stages=stages, sky=sky, fog=None)

    def fog(self, name: str) -> FogVolume | None:
        """The fog that a shader fills its brush with."""
        material = self._script(name)
        return material.fog if material else None

    def first_image(self, name: str) -> str | None:
        """The key of a script's first image, if there is such a script."""
        stages = material.stages if (material := self._script(name)) else ()
        return next((self._images.key(stage.images[0]) for stage in stages if stage.images), None)

    def _script(self, name: str) -> Material | None:
        if (key := stem(name)) not in self._parsed:
            self._parsed[key] = self._parse(key)
        return self._parsed[key]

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
            return replace(stage, lightmap=False, coordinates="texture")  # white, as in the engine
        return replace(stage, images=tuple(map(self._images.key, stage.images)))

    def _sky(self, sky: Sky) -> Sky:
        if sky.box and not self._images.find(sky.box[0]):  # the engine then draws no box
            self._images.missing.add(stem(sky.box[0]))
            return replace(sky, box=())
        return replace(sky, box=tuple(map(self._images.key, sky.box)))
