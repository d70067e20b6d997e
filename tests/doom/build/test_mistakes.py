"""Ordinary mistakes build, with one warning that says where."""

import pytest

from kit import judge
from mapkit import Drawing, Line, rectangle


def duplicate_vertex(drawing):
    drawing.vertices.append((256, 256))
    drawing.lines[2].start = 4


def shared_sidedef(drawing):
    line = drawing.line((40, 50), (90, 50), 0, 0)
    line.back = line.front


def fences(*ends):
    return lambda drawing: [drawing.line(a, b, 0, 0) for a, b in ends]


def room_in_a_room(drawing):
    drawing.room(rectangle(9, 9, 50, 50))


MISTAKES = [
    (
        "misplaced-loop",
        room_in_a_room,
        "the outside of linedef 7's loop does not name the sector that it lies in at (9, 9)",
    ),
    (
        "two-sided-flag",
        lambda drawing: setattr(drawing.lines[1], "flags", 4),
        "linedef 1 has the two-sided flag but no back sidedef at (0, 256)",
    ),
    (
        "two-sided-flag",
        lambda drawing: drawing.line((5, 6), (9, 9), 0, 0, flags=0),
        "linedef 4 has two sides but not the two-sided flag at (5, 6)",
    ),
    ("zero-length-line", fences([(9, 8), (9, 8)]), "linedef 4 has no length at (9, 8)"),
    (
        "duplicate-lines",
        fences([(9, 8), (50, 8)], [(50, 8), (9, 8)]),
        "linedefs 4 and 5 are duplicates at (9, 8)",
    ),
    (
        "overlapping-lines",
        fences([(10, 10), (50, 50)], [(70, 70), (30, 30)]),
        "linedefs 4 and 5 overlap at (30, 30)",
    ),
    (
        "crossing-lines",
        fences([(10, 10), (50, 50)], [(10, 50), (50, 10)]),
        "linedefs 4 and 5 cross at (30, 30)",
    ),
    (
        "unsplit-line",
        fences([(0, 99), (50, 99)]),
        "linedef 0 has no vertex where linedef 4 meets it at (0, 99)",
    ),
    ("duplicate-vertices", duplicate_vertex, "vertices 2 and 4 are duplicates at (256, 256)"),
    (
        "unclosed-sector",
        lambda drawing: drawing.lines.pop(1),
        "sector 0 is not closed: its outline breaks by linedef 0 at (0, 256)",
    ),
    ("shared-sidedef", shared_sidedef, "linedef 4 has sidedef 4 on both faces at (40, 50)"),
    (
        "no-front-sidedef",
        lambda drawing: drawing.lines.append(Line(1, 3, 0xFFFF, 0xFFFF, 0)),
        "linedef 4 has no front sidedef, which crashes vanilla, at (0, 256)",
    ),
]


@pytest.mark.parametrize(("kind", "make", "message"), MISTAKES, ids=[m[0] for m in MISTAKES])
def test_a_mistake_builds_with_a_warning(forge, kind, make, message):
    drawing = Drawing()
    drawing.room(rectangle(0, 0, 256, 256))
    make(drawing)
    built = forge(drawing)
    judge.check(built)
    (notice,) = built.report.notices
    assert (notice.kind, notice.message) == (kind, message)
    assert message.endswith(str(notice.position))


def test_a_flood_of_one_mistake_is_cut_short(forge):
    drawing = Drawing()
    drawing.room(rectangle(0, 0, 256, 256))
    fences(*([(i, 5), (i, 5)] for i in range(1, 51)))(drawing)
    notices = forge(drawing).report.notices
    assert len(notices) == 21
    assert notices[-1].message == "there are more of the kind zero-length-line"
