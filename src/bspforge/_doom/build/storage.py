"""How a build's results are stored, where another builder's command line has a say in that."""

from bspforge._doom.map.entries import MapEntry


class Storage:
    """Attributes:
    binary_formats, udmf_formats: What "auto" tries, the most widely read first. Engines take
        only GL nodes with UDMF.
    """

    binary_formats: tuple[str, ...] = ("vanilla", "xnod", "xgl2")
    udmf_formats: tuple[str, ...] = ("xgln", "xgl2", "xgl3")

    def empties_blockmap(self) -> bool:
        return False

    def empties_reject(self, entry: MapEntry) -> bool:
        return False
