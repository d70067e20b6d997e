"""Every kind of finding in a map, with what the mapper can do about it."""

_REBUILD = "Build the map again with `bspforge build`."
_SIMPLIFY = "Simplify the map, or split it in two; or check it with `--target limit-removing`."

_REMEDIES = {
    # Views
    "visplanes-overflow": (
        "Give neighbouring sectors in this view the same heights, flats and light, "
        "or block the line of sight. `bspforge fix` makes the small edits that it can."
    ),
    "drawsegs-overflow openings-overflow": (
        "Merge or remove linedefs in this view, or block the line of sight. "
        "`bspforge fix` makes the small edits that it can."
    ),
    "solid-segs-overflow": "Remove some of the pillars or gaps in this view.",
    "view-in-void": "Give `--view` a place inside the map.",
    # Static limits
    "vertices-overflow segs-overflow subsectors-overflow nodes-overflow": (
        "Build with `--effort best --goal segs`, or simplify the map."
    ),
    "linedefs-overflow sidedefs-overflow sectors-overflow": _SIMPLIFY,
    "blockmap-overflow": "Build with `--blockmap-origin all`, or move outlying parts closer.",
    "scrollers-overflow": "Take the special off some of the scrolling lines, or merge them.",
    "deathmatch-starts-overflow brain-targets-overflow boss-spots-overflow "
    "mace-spots-overflow ambient-sounds-overflow": "Delete some of these things.",
    "thing-ids-overflow": "Clear the ids that no special or script uses.",
    "tagged-lines-overflow": "Clear the ids of lines that no script uses.",
    # Geometry
    "zero-length-line": "Delete the linedef, and merge its vertices.",
    "duplicate-lines overlapping-lines": "Redraw them as one linedef where they coincide.",
    "crossing-lines": "Put a vertex where they cross, or move them apart.",
    "unsplit-line": "Split the longer linedef at that vertex.",
    "duplicate-vertices": "Merge the vertices.",
    "unclosed-sector": "Close the gap, or give the side the sector that it faces.",
    "misplaced-loop": "Give the loop's outer sides the sector in which it lies.",
    "two-sided-flag": "Set the two-sided flag only if the linedef has a back sidedef.",
    "shared-sidedef": "Give each face a sidedef of its own.",
    "no-front-sidedef": "Flip the linedef, or give it a front sidedef.",
    "long-wall": "Split the linedef.",
    "missing-sector missing-sidedef": "Make the sector again in an editor.",
    "lump-missing partial-record irregular-udmf": "Open the map in an editor, and save it.",
    "ceiling-below-floor": "Raise the ceiling to the floor, or above it.",
    "map-too-wide": "Move the outlying parts closer.",
    "map-format": "Convert the map in an editor, or check it with another `--target`.",
    # Things
    "no-start": "Add a start for player 1.",
    "few-starts": "Add the missing starts.",
    "thing-in-void": "Move it into a sector, or delete it.",
    "thing-in-wall": "Move it away from the wall.",
    "thing-too-tall": "Move it, or make its sector higher.",
    "thing-in-thing": "Move them apart, or give them different skills.",
    "thing-never-appears": "Set its flags, or delete it.",
    "unknown-thing": (
        "Change its type, or give the file that defines it: with `--data`, or among a project's "
        "resources."
    ),
    "no-spawn-spot": "Add a spawn spot for every skill that has the spawner.",
    "broken-polyobject": "Give it one start line, one anchor and one start spot of its number.",
    # Art
    "unknown-flat unknown-texture": (
        "Pick another, or give the file that has it: with `--data`, or among a project's resources."
    ),
    "missing-patch": "Add the patch, or take it out of the texture.",
    "oversized-texture medusa": "Make the texture from one patch.",
    "missing-switch": "Put the game's texture back into TEXTURE1 or TEXTURE2.",
    "broken-animation": "Put the first and the last frame back, in that order.",
    "misplaced-flat": "Put the project's flats between FF_START and F_END.",
    "broken-texture": "Save PNAMES and the lists of textures again from a lump editor.",
    "missing-texture": "Give that part of the wall a texture.",
    "tutti-frutti": "Use a solid texture that is 128 high, or make the wall no higher than it.",
    # Logic
    "one-sided-door": "Move the special to the door's face, or use a switch's special and a tag.",
    "unknown-special unknown-sector-special": "Pick another, or check with the map's `--target`.",
    "unknown-script": "Write the script and compile BEHAVIOR again, or correct the number.",
    "unmatched-tag": "Correct the tag, or give it to what the special should act on.",
    "missing-tag": "Give it the tag of the sectors that it should act on.",
    "no-destination": "Put a teleport landing where it should lead.",
    "no-trigger": "Move the special to a line that can be crossed, or give it a trigger.",
    "no-exit": "Give a linedef an exit's special.",
    "boss-tag": "Tag the sectors that the bosses' death should move, and only those.",
    "lifts-overflow ceilings-overflow": "Join some of the sectors, or start them apart.",
    "adjoining-overflow": "Merge the lines around the sector, or use another special.",
    "buttons-overflow": "Spread the switches out, or let some work only once.",
    "spechit-overflow": "Spread the special lines out.",
    "broken-donut": "Surround the tagged sector and its ring with two-sided lines.",
    "unreachable-exit unreachable-key unreachable-secret": "Open the way that is named.",
    # What a builder makes
    "broken-nodes missing-seg bad-box wrong-sector bad-angle drifted-segs unreached-subsector "
    "broken-blockmap no-blockmap small-blockmap unlisted-line": _REBUILD,
    "leaked-floor mixed-subsector": "Close any unclosed sector here, and build the map again.",
    "node-format blockmap-format": "Build it in vanilla's formats, or check with its `--target`.",
    "reject-size wrongly-hidden": "Build the map with `--reject exact`.",
    "reject-effects": "If they are not wanted, build the map with `--reject exact`.",
    "reject-sampled": "To be sure of it, build the map with `--reject exact`.",
}
REMEDIES = {kind: remedy for kinds, remedy in _REMEDIES.items() for kind in kinds.split()}
