"""Choices about stored lumps that ZDBSP's command line and scripts make, beside the options."""

from bspforge._doom.map.entries import MapEntry


class Storage:
    """The default choices, which `zdbsp.Command` and `scripting.staleness.KeptFormats` override.

    Attributes:
        binary_formats, udmf_formats: The node formats that "auto" tries, the most widely read
            first. With UDMF, engines take only GL nodes.
    """

    binary_formats: tuple[str, ...] = ("vanilla", "xnod", "xgl2")
    udmf_formats: tuple[str, ...] = ("xgln", "xgl2", "xgl3")

    def for_map(self, entry: MapEntry) -> "Storage":
        """The choices for one map."""
        return self

    def empties_blockmap(self) -> bool:
        return False

    def empties_reject(self, entry: MapEntry) -> bool:
        return False
