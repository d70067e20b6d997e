"""Choices about the stored lumps that are no build options: only ZDBSP's command line has them."""

from bspforge._doom.map.entries import MapEntry


class Storage:
    """The default choices, which `zdbsp.Command` overrides.

    Attributes:
        binary_formats, udmf_formats: The node formats that "auto" tries, the most widely read
            first. With UDMF, engines take only GL nodes.
    """

    binary_formats: tuple[str, ...] = ("vanilla", "xnod", "xgl2")
    udmf_formats: tuple[str, ...] = ("xgln", "xgl2", "xgl3")

    def empties_blockmap(self) -> bool:
        return False

    def empties_reject(self, entry: MapEntry) -> bool:
        return False
