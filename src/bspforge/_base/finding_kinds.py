"""Kinds of finding, so that a misspelt one in a flag can be refused."""

from collections.abc import Iterable

_OF_WORLDS = """
aimless-light asset-case automatic-slot bad-script bad-value carve-budget carves-nothing
colour-range comment-read damaged-asset dark-light encoding extra-start face-flag fighting-floors
flag-without-value high-tread ignored-key inert-script invisible-hole late-key light-in-solid
low-headroom mesh-without-collision missing-asset narrow-spread no-floor no-sky-zone no-start
overridden partial-fog repeated-key repeated-name reserved-flag sky-seam slanted-brush small-mesh
solid-sheet start-blocked start-in-solid stray-mesh stray-word sun-below sunken-brush tiny-mesh
too-few-numbers unknown-key unknown-node unknown-slot unknown-statement unknown-type unknown-world
unnamed-zone value-without-flag
"""
WORLD_KINDS = frozenset(_OF_WORLDS.split())


def checked_kinds(option: str, words: Iterable[str], others: Iterable[str]) -> tuple[str, ...]:
    """Each word as a kind is written. Raises ValueError unless it is a world's or in `others`."""
    known = WORLD_KINDS.union(others)
    kinds = tuple(word.lower().replace("_", "-") for word in words)
    if unknown := [kind for kind in kinds if kind not in known]:
        from difflib import get_close_matches  # noqa: PLC0415 - only for this message

        hint = "".join(f"; did you mean {k}?" for k in get_close_matches(unknown[0], known, 1))
        raise ValueError(f"{option} names {unknown[0]!r}, which is no kind of finding{hint}")
    return kinds
