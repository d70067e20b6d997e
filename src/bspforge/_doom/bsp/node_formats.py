"""The formats that a tree is stored in: their records, what they hold, and who reads them.

A new format is one more entry in FORMATS. Reading, writing and `--format` all follow from it.
"""

from bspforge._base.record import Record
from bspforge._doom.map.table import Layout

_BOXES = {f"box{i}": "h" for i in range(8)}  # top, bottom, left, right; the right child's first
PARTITION_FIELDS = ("x", "y", "dx", "dy")
_FIXED_LINE = {
    name: code for f in PARTITION_FIELDS for name, code in ((f"{f}_fraction", "H"), (f, "h"))
}
_WHOLE_LINE = dict.fromkeys(PARTITION_FIELDS, "h")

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
    """One way to store a tree.

    Attributes:
        name: As `--format` takes it.
        title: As it reads before the word "format" in a sentence.
        readers: The engines that load it.
        seg, subsector, node: Its records, whose fields have the names of the core's rows.
        signature: The first bytes of the lump that marks it.
        extended: One lump holds everything, with fractional vertices, and segs have no angle.
        closed: GL nodes. A seg ends where the next begins, and its `end` field is its partner.
        compressed: All that follows the signature is a zlib stream.
    """

    name: str
    title: str
    readers: str
    seg: Layout
    subsector: Layout = _COUNT
    node: Layout = _WIDE_NODE
    signature: bytes = b""
    extended: bool = True
    closed: bool = False
    compressed: bool = False

    @property
    def subsector_bit(self) -> int:
        """The bit of a stored node's child that marks a subsector."""
        return 1 << 15 if self.node.fields["right"][1] == "H" else IS_SUBSECTOR

    @property
    def has_fractional_partitions(self) -> bool:
        return "x_fraction" in self.node.fields

    @property
    def miniseg(self) -> int:
        """The highest value of a seg's linedef field, which marks a seg that has none."""
        return 0xFFFF if self.seg.fields["linedef"][1] == "H" else 0xFFFFFFFF


def _plain_and_compressed(
    stem: str, readers: str, linedef: str, *, closed: bool, node: Layout = _WIDE_NODE
) -> list[NodeFormat]:
    """ZDoom's formats come in pairs, such as XNOD and ZNOD. `linedef` is that field's code."""
    return [
        NodeFormat(
            name=title.lower(),
            title=title,
            readers=readers,
            seg=Layout("seg", start="I", end="I", linedef=linedef, back="B"),
            node=node,
            signature=title.encode(),
            closed=closed,
            compressed=title.startswith("Z"),
        )
        for title in (f"X{stem}", f"Z{stem}")
    ]


_SEG_TAIL = dict.fromkeys(("angle", "linedef", "back", "offset"), "H")
_GL_PORTS = "the ZDoom family, Eternity, and recent dsda-doom, Woof and Crispy Doom"

VANILLA = NodeFormat(
    name="vanilla",
    title="vanilla's",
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
            title="DeePBSP's",
            signature=b"xNd4\0\0\0\0",
            readers="PrBoom+, dsda-doom, Woof, Crispy Doom, Eternity, Odamex and GZDoom",
            seg=Layout("seg", start="I", end="I", **_SEG_TAIL),
            subsector=Layout("subsector", count="H", first="I"),
            extended=False,
        ),
        *_plain_and_compressed(
            "NOD",
            "the ZDoom family, PrBoom+, dsda-doom, Woof, Crispy Doom, Eternity and Odamex",
            "H",
            closed=False,
        ),
        *_plain_and_compressed("GLN", _GL_PORTS, "H", closed=True),
        *_plain_and_compressed("GL2", _GL_PORTS, "I", closed=True),
        *_plain_and_compressed(
            "GL3",
            _GL_PORTS,
            "I",
            closed=True,
            node=Layout("node", **_FIXED_LINE, **_BOXES, right="I", left="I"),
        ),
    )
}
