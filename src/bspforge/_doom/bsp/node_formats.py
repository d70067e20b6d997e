"""The formats that a tree is stored in: their records, what they hold, and who reads them."""

from bspforge._base.record import Record
from bspforge._doom.map.table import Layout

_BOXES = {f"box{i}": "h" for i in range(8)}
_LINE = ("x", "y", "dx", "dy")
_FIXED_LINE = {name: code for f in _LINE for name, code in ((f"{f}_fraction", "H"), (f, "h"))}
_WHOLE_LINE = dict.fromkeys(_LINE, "h")

# The core's rows, which hold any format's. A field that a stored record lacks is dropped, and a
# wider one is cut down.
VERTEX = Layout("vertex", x_fraction="H", x="h", y_fraction="H", y="h")
SEG = Layout("seg", start="I", end="I", angle="I", linedef="I", back="I", offset="I")
SUBSECTOR = Layout("subsector", count="I", first="I")
NODE = Layout(
    "node",
    **_FIXED_LINE,
    **{name: code for box in _BOXES for name, code in ((box, "h"), (f"{box}_sign", "h"))},
    right="I",
    left="I",
)
IS_SUBSECTOR = 1 << 31  # marks a node's child

WHOLE_VERTEX = Layout("vertex", x="h", y="h")
_WIDE_NODE = Layout("node", **_WHOLE_LINE, **_BOXES, right="I", left="I")
_COUNT = Layout("subsector", count="I")


class NodeFormat(Record):
    """Attributes:
    signature: The first bytes of the lump that marks it.
    extended: One lump holds everything, with fractional vertices, and segs have no angle.
    closed: GL nodes. A seg ends where the next begins, and its `end` field is its partner.
    """

    name: str
    readers: str
    seg: Layout
    subsector: Layout = _COUNT
    node: Layout = _WIDE_NODE
    signature: bytes = b""
    extended: bool = True
    closed: bool = False

    @property
    def title(self) -> str:
        return {"vanilla": "vanilla's", "deep": "DeePBSP's"}.get(self.name, self.name.upper())

    @property
    def compressed(self) -> bool:
        return self.signature.startswith(b"Z")

    @property
    def has_fractional_partitions(self) -> bool:
        return "x_fraction" in self.node.fields

    @property
    def miniseg(self) -> int:
        """The highest value of a seg's linedef field, which marks a seg that has none."""
        return 0xFFFF if self.seg.fields["linedef"][1] == "H" else 0xFFFFFFFF


def _twins(plain: str, packed: str, readers: str, linedef: str, **more: object) -> list[NodeFormat]:
    seg = Layout("seg", start="I", end="I", linedef=linedef, back="B")
    return [
        NodeFormat(name=name, signature=name.upper().encode(), readers=readers, seg=seg, **more)  # type: ignore[arg-type]
        for name in (plain, packed)
    ]


_SEG_TAIL = dict.fromkeys(("angle", "linedef", "back", "offset"), "H")
_GL_PORTS = "the ZDoom family, Eternity, and recent dsda-doom, Woof and Crispy Doom"

VANILLA = NodeFormat(
    name="vanilla",
    readers="all engines",
    seg=Layout("seg", start="H", end="H", **_SEG_TAIL),
    subsector=Layout("subsector", count="H", first="H"),
    node=Layout("node", **_WHOLE_LINE, **_BOXES, right="H", left="H"),
    extended=False,
)
FORMATS = {
    form.name: form
    for form in (
        VANILLA,
        NodeFormat(
            name="deep",
            signature=b"xNd4\0\0\0\0",
            readers="PrBoom+, dsda-doom, Woof, Crispy Doom, Eternity, Odamex and GZDoom",
            seg=Layout("seg", start="I", end="I", **_SEG_TAIL),
            subsector=Layout("subsector", count="H", first="I"),
            extended=False,
        ),
        *_twins(
            "xnod",
            "znod",
            "the ZDoom family, PrBoom+, dsda-doom, Woof, Crispy Doom, Eternity and Odamex",
            "H",
        ),
        *_twins("xgln", "zgln", _GL_PORTS, "H", closed=True),
        *_twins("xgl2", "zgl2", _GL_PORTS, "I", closed=True),
        *_twins(
            "xgl3",
            "zgl3",
            _GL_PORTS,
            "I",
            closed=True,
            node=Layout("node", **_FIXED_LINE, **_BOXES, right="I", left="I"),
        ),
    )
}
