"""Merging a material's stages into few passes, which a software renderer draws faster."""

from dataclasses import replace

from bspforge._scene.materials import SORT_OPAQUE, Factor, Material, Stage

ADD = ("one", "one")
FILTER = ("dst_color", "zero")
PREMULTIPLIED: tuple[Factor, Factor] = ("one", "one_minus_src_alpha")
# Blends that add to the frame and dim it evenly. Any run of them is one premultiplied blend.
_LAYERING = (ADD, PREMULTIPLIED, ("src_alpha", "one"), ("src_alpha", "one_minus_src_alpha"))

_MOST_STAGES = 8  # well within the textures and varyings that OpenGL 3.3 promises
# A frame is opaque, whether or not its buffer stores alpha.
_OPAQUE: dict[Factor, Factor] = {
    "dst_alpha": "one",
    "one_minus_dst_alpha": "zero",
    "src_alpha_saturate": "zero",
}


def plan_passes(material: Material) -> list[list[Stage]]:
    """A pass is drawn with the depth rules of its first stage, and with `blend_of` it."""
    stages = [_simplified(stage) for stage in material.stages]
    if material.sky:
        return [stages[:_MOST_STAGES]]
    stages += _fog_stages(material)
    passes: list[list[Stage]] = []
    for stage in stages:
        if passes and len(passes[-1]) < _MOST_STAGES and _can_join(passes[-1][0], stage):
            passes[-1].append(stage)
        else:
            passes.append([stage])
    return passes


def blend_of(stages: list[Stage]) -> tuple[Factor, Factor] | None:
    first = stages[0].blend
    is_layered = len(stages) > 1 and first in _LAYERING and any(s.blend != ADD for s in stages)
    return PREMULTIPLIED if is_layered else first


def _fog_stages(material: Material) -> list[Stage]:
    """Fog is painted over solid faces, and on its own surface."""
    is_solid = bool(material.stages) and material.sort <= SORT_OPAQUE
    if not material.fog or not (is_solid or material.bounds_fog):
        return []
    stage = Stage(colour=material.fog.colour, alpha_by_view="fog", depth_write=False)
    return [replace(stage, blend=("src_alpha", "one_minus_src_alpha"), depth_equal=is_solid)]


def _simplified(stage: Stage) -> Stage:
    if not stage.blend:
        return stage
    source, destination = (_OPAQUE.get(factor, factor) for factor in stage.blend)
    match source, destination:
        case "one", "zero":
            return replace(stage, blend=None)
        case "zero", "src_color":
            return replace(stage, blend=("dst_color", "zero"))
    return replace(stage, blend=(source, destination))


def _can_join(first: Stage, stage: Stage) -> bool:
    """Whether the stage covers only pixels of the first, and the blends can be regrouped."""
    if first.depth_write and stage.depth_equal:
        covered = True
    else:
        covered = (
            not first.alpha_test
            and first.depth_equal == stage.depth_equal
            and first.depth_write >= stage.depth_write
        )
    is_layered = first.blend in _LAYERING and stage.blend in _LAYERING
    return covered and (not first.blend or is_layered or first.blend == stage.blend == FILTER)
