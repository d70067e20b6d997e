"""A surface as a material."""

from dataclasses import replace
from functools import cache

from bspforge._ozone.art import Art
from bspforge._ozone.statement import Statement
from bspforge._ozone.surface import BLENDED, UNDRAWN, Flag, Surface, automatic_slot
from bspforge._scene.materials import (
    SORT_BLENDED,
    SORT_OPAQUE,
    Material,
    Movement,
    Rgb,
    Shading,
    Stage,
)

WHITE: Rgb = 1, 1, 1
_BACKDROP_GAIN = 0.55
# Distant materials are drawn in this order.
SORT_SKYBOX, _SORT_BACKDROP, _SORT_PORTAL = range(3)

# The engine's colours for a brush without a texture. A thin box is a floor.
_PLAIN = {
    "floor": (200, 200, 200),
    "box": (180, 180, 200),
    "cyl": (102, 191, 255),
    "sph": (200, 122, 255),
    "pyr": (255, 203, 0),
    "pln": (80, 80, 80),
}
# A sky portal writes depth but no colour, so the sky shows and what is behind the portal does not.
_PORTAL = Material(
    "sky portal", (Stage(blend=("zero", "one"), alpha=0),), sort=_SORT_PORTAL, is_distant=True
)
_CLEAR = Material(
    "invisible", (Stage(blend=("zero", "one"), alpha=0, depth_write=False),), sort=SORT_BLENDED
)


def scrolling(u: float, v: float) -> tuple[Movement, ...]:
    return (Movement("scroll", (u, v)),) if u or v else ()


def _shading(surface: Surface, alpha: float) -> Shading:
    flags, (red, green, blue) = surface.flags, (c * surface.glow_scale for c in surface.glow)
    is_unlit = flags & (Flag.UNLIT | Flag.FAKEBACKDROP)
    return Shading(
        light="none" if is_unlit else "ambient" if flags & Flag.FAKE_LIT else "all",
        gain=_BACKDROP_GAIN if flags & Flag.FAKEBACKDROP else 1,
        glow=(red, green, blue) if flags & Flag.GLOW and any(surface.glow) else None,
        fog=not flags & (Flag.NO_FOG | Flag.ALPHABLEND),
        cutoff=surface.cutoff * alpha,
    )


class SurfaceMaterials:
    def __init__(self, art: Art) -> None:
        self._art = art
        self._materials = cache(self._material)

    def of(self, brush: Statement, surface: Surface) -> Material:
        """The material. As in the engine, a missing texture falls back to the brush's slot."""
        art, named, own = self._art, surface.texture, automatic_slot(brush)
        image = art.key(named) if isinstance(named, str) else art.of_slot(named)
        image = image or art.of_slot("slot" in brush and brush["slot"]) or art.of_slot(own)
        shape = "floor" if (brush.kind, own) == ("box", 1) else brush.kind
        alike = surface._replace(texture=image or "", scale=(1, 1), offset=(0, 0))
        return self._materials(alike, "" if image else shape)

    def _material(self, surface: Surface, shape: str) -> Material:
        flags, image = surface.flags, str(surface.texture)
        if flags & UNDRAWN:
            return _CLEAR
        if flags & Flag.PORTAL:
            return replace(_PORTAL, cull="none") if flags & Flag.TWO_SIDED else _PORTAL
        red, green, blue = WHITE if image else (c / 255 for c in _PLAIN[shape])
        alpha = surface.alpha if flags & BLENDED else 1
        pans = (
            speed * bool(flags & flag)
            for speed, flag in zip(surface.pan, (Flag.PAN_U, Flag.PAN_V), strict=True)
        )
        stage = Stage(
            (image,) * bool(image),
            colour=(red, green, blue),
            alpha=alpha,
            movements=scrolling(*pans),
        )
        if flags & Flag.MODULATED:
            stage = replace(stage, blend=("dst_color", "zero"), depth_write=False)
        elif flags & BLENDED and (alpha < 1 or (image and self._art.images[image].mode == "RGBA")):
            stage = replace(stage, blend=("src_alpha", "one_minus_src_alpha"), depth_write=False)
        material = Material(
            image or shape,
            (stage,),
            cull="none" if flags & Flag.TWO_SIDED else "back",
            sort=SORT_BLENDED if stage.blend else SORT_OPAQUE,
            pixelated=True,
            shading=_shading(surface, alpha),
        )
        if not flags & Flag.FAKEBACKDROP:
            return material
        behind = (replace(stage, depth_write=False),)
        return replace(
            material, stages=behind, sort=_SORT_BACKDROP, group="backdrop", is_distant=True
        )
