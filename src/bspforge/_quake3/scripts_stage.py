"""Parsing one stage, with the defaults of Quake 3's ParseStage. Images stay unresolved names."""

from dataclasses import replace
from typing import Literal, get_args

from bspforge._quake3.scripts_words import ScriptError, Words, quoted, to_number
from bspforge._scene.materials import Factor, FromVertex, Movement, Rgb, Stage, Wave

MAX_FRAMES, MAX_MOVEMENTS = 8, 4  # as in the engine

_FACTORS: dict[str, Factor] = {f"gl_{factor}": factor for factor in get_args(Factor)}
_SOURCES = {word: f for word, f in _FACTORS.items() if not f.endswith("src_color")}
_DESTINATIONS = {w: f for w, f in _FACTORS.items() if not f.endswith(("dst_color", "saturate"))}
_BLENDS: dict[str, tuple[Factor, Factor]] = {
    "add": ("one", "one"),
    "filter": ("dst_color", "zero"),
    "blend": ("src_alpha", "one_minus_src_alpha"),
}
_ALPHA_TESTS: dict[str, Literal["gt0", "lt128", "ge128"]] = {
    "gt0": "gt0",
    "lt128": "lt128",
    "ge128": "ge128",
}
_COLOURS: dict[str, Rgb | FromVertex] = {
    "identity": (1, 1, 1),
    "identitylighting": (1, 1, 1),
    "entity": (1, 1, 1),
    "oneminusentity": (0, 0, 0),
    "vertex": "vertex",
    "exactvertex": "vertex",
    "lightingdiffuse": "vertex",
    "oneminusvertex": "one_minus_vertex",
}
_ALPHAS: dict[str, float | FromVertex] = {
    "identity": 1,
    "entity": 1,
    "oneminusentity": 0,
    "vertex": "vertex",
    "oneminusvertex": "one_minus_vertex",
}
_PORTAL_REACH = "256"
SCREEN_OFF = (0.1, 0.1, 0.1)  # drawn in place of a videoMap


def _blend(words: Words) -> tuple[Factor, Factor]:
    if (source := words.argument()) in _BLENDS:
        return _BLENDS[source]
    destination = words.argument()
    for word, known in ((source, _SOURCES), (destination, _DESTINATIONS)):
        if word not in known:
            words.note(str(words.unknown(word)))
    return _SOURCES.get(source, "one"), _DESTINATIONS.get(destination, "one")


def _with_colour(stage: Stage, words: Words) -> Stage:
    match kind := words.argument():
        case "wave":
            return replace(stage, colour=words.wave())
        case "const":
            return replace(stage, colour=words.vector())
        case "vertex" if stage.alpha == 1:
            return replace(stage, colour="vertex", alpha="vertex")
    if kind not in _COLOURS:
        raise words.unknown(kind)
    return replace(stage, colour=_COLOURS[kind])


def _with_alpha(stage: Stage, words: Words) -> Stage:
    stage = replace(stage, alpha_by_view=None)
    match kind := words.argument():
        case "wave":
            return replace(stage, alpha=words.wave())
        case "const":
            return replace(stage, alpha=words.numbers(1)[0])
        case "lightingspecular":
            return replace(stage, alpha=0, alpha_by_view="specular")
        case "portal":
            reach = to_number(words.optional() or _PORTAL_REACH)
            return replace(stage, alpha=1, alpha_by_view="distance", reach=reach)
    if kind not in _ALPHAS:
        raise words.unknown(kind)
    return replace(stage, alpha=_ALPHAS[kind])


def _coordinates(words: Words) -> Literal["texture", "lightmap", "environment"] | tuple[Rgb, Rgb]:
    match kind := words.argument():
        case "texture" | "base":
            return "texture"
        case "lightmap" | "environment":
            return kind
        case "vector":
            return words.vector(), words.vector()
    raise words.unknown(kind)


def _movements(words: Words) -> tuple[Movement, ...]:
    match kind := words.argument():
        case "scroll" | "scale":
            return (Movement(kind, words.numbers(2)),)
        case "rotate":
            return (Movement(kind, words.numbers(1)),)
        case "transform":
            return (Movement(kind, words.numbers(6)),)
        case "stretch":
            return (Movement(kind, wave=words.wave()),)
        case "turb":
            return (Movement(kind, wave=Wave("sin", *words.numbers(4))),)
        case "entitytranslate":
            return ()
    raise words.unknown(kind)


class _StageParser:
    def __init__(self) -> None:
        self.stage = Stage(depth_write=False)
        self.picture: str | None = None
        self.has_coordinates = False

    def read(self, keyword: str, words: Words) -> Stage:
        stage = self.stage
        match keyword:
            case "map" | "clampmap":
                self.picture = name = words.argument()
                built_in = name in ("$lightmap", "$whiteimage", "*white")
                return replace(
                    stage,
                    images=() if built_in else (name,),
                    lightmap=name == "$lightmap",
                    clamp=keyword == "clampmap",
                )
            case "animmap" | "clampanimmap":
                (frequency,) = words.numbers(1)
                frames = (words.argument(), *words.rest())[:MAX_FRAMES]
                self.picture = frames[0]
                clamp = keyword == "clampanimmap"
                return replace(stage, images=frames, frequency=frequency, clamp=clamp)
            case "videomap":
                words.argument()
                self.picture = "$video"
                return replace(stage, images=())
            case "blendfunc":
                return replace(stage, blend=_blend(words))
            case "alphafunc":
                return replace(stage, alpha_test=words.choice(_ALPHA_TESTS))
            case "rgbgen":
                return _with_colour(stage, words)
            case "alphagen":
                return _with_alpha(stage, words)
            case "tcgen" | "texgen":
                stage = replace(stage, coordinates=_coordinates(words))
                self.has_coordinates = True
                return stage
            case "tcmod":
                movements = stage.movements + _movements(words)
                words.rest()
                if len(movements) > MAX_MOVEMENTS:
                    raise ScriptError(f"a stage has more than {MAX_MOVEMENTS} of tcMod")
                return replace(stage, movements=movements)
            case "depthwrite":
                return replace(stage, depth_write=True)
            case "depthfunc":
                return replace(stage, depth_equal=words.choice({"lequal": False, "equal": True}))
            case "detail":
                return stage
        raise ScriptError(f"{quoted(keyword)} is not a keyword of a stage")

    def finish(self) -> Stage:
        stage = self.stage
        if stage.blend in (None, ("one", "zero")):
            stage = replace(stage, blend=None, depth_write=True)
        if stage.lightmap and not self.has_coordinates:
            stage = replace(stage, coordinates="lightmap")
        return replace(stage, colour=SCREEN_OFF) if self.picture == "$video" else stage


def parse_stage(words: Words) -> Stage | None:
    """Reads up to the closing brace."""
    parser = _StageParser()
    while (keyword := words.keyword()) not in ("}", None):
        try:
            parser.stage = parser.read(keyword or "", words)
        except ScriptError as error:
            words.note(str(error))
            words.rest()
    if parser.picture is None:
        words.note("a stage has no map")
        return None
    return parser.finish()
