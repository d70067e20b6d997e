"""The kinds of finding that `check` makes, so that a misspelt one in a flag can be refused."""

from collections.abc import Iterable

_OF_MAPS = """
adjoining-overflow ambient-sounds-overflow bad-angle bad-box blockmap-format blockmap-overflow
boss-spots-overflow boss-tag brain-targets-overflow broken-animation broken-blockmap broken-donut
broken-nodes broken-polyobject broken-texture buttons-overflow ceiling-below-floor ceilings-overflow
crossing-lines deathmatch-starts-overflow drawsegs-overflow drifted-segs duplicate-lines
duplicate-vertices few-starts irregular-udmf leaked-floor lifts-overflow linedefs-overflow long-wall
lump-missing mace-spots-overflow map-format map-too-wide medusa misplaced-flat misplaced-loop
missing-patch missing-sector missing-seg missing-sidedef missing-switch missing-tag missing-texture
mixed-subsector no-blockmap no-destination no-exit no-front-sidedef no-spawn-spot no-start
no-trigger node-format nodes-overflow one-sided-door openings-overflow overlapping-lines
oversized-texture partial-record reject-effects reject-sampled reject-size scrollers-overflow
sectors-overflow segs-overflow shared-sidedef sidedefs-overflow small-blockmap solid-segs-overflow
spechit-overflow subsectors-overflow tagged-lines-overflow thing-ids-overflow thing-in-thing
thing-in-void thing-in-wall thing-never-appears thing-too-tall tutti-frutti two-sided-flag
unclosed-sector unknown-flat unknown-script unknown-sector-special unknown-special unknown-texture
unknown-thing unlisted-line unmatched-tag unreachable-exit unreachable-key unreachable-secret
unreached-subsector unsplit-line vertices-overflow view-in-void visplanes-overflow wrong-sector
wrongly-hidden zero-length-line
"""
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
KINDS = frozenset((_OF_MAPS + _OF_WORLDS).split())


def checked_kinds(option: str, words: Iterable[str], others: Iterable[str] = ()) -> tuple[str, ...]:
    """Each word as a kind is written. Raises ValueError unless it is one, or among `others`."""
    known = KINDS.union(others)
    kinds = tuple(word.lower().replace("_", "-") for word in words)
    if unknown := [kind for kind in kinds if kind not in known]:
        from difflib import get_close_matches  # noqa: PLC0415 - only for this message

        hint = "".join(f"; did you mean {k}?" for k in get_close_matches(unknown[0], known, 1))
        raise ValueError(f"{option} names {unknown[0]!r}, which is no kind of finding{hint}")
    return kinds
