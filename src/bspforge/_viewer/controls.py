"""What the keys and the mouse do. Keys go by their names on a US keyboard."""

from collections import Counter
from collections.abc import Collection

from bspforge._scene.body import Body, Wish
from bspforge._scene.camera import FOV, LEAST_FOV, MOST_FOV
from bspforge._scene.materials import Group

DEGREES_A_PIXEL = 0.12
STEEPEST = 89.0
FOV_STEP = 5
RUNNING = 2  # times the speed of walking
KEY_LIST = """\
W A S D, arrows\tMove
Shift\tRun
Space\tJump, swim or rise
Ctrl, C\tSink
E\tUse
N, P\tNext start, previous start
Minus, equals\tNarrow or widen the view
F1, F2, F3\tNo collision, fly, walk
F4\tFreeze culling
F5\tFrame time and counts
F6, F7\tCollision boxes, markers
F8\tFull screen
H\tThis list
Esc\tFree the mouse, then quit"""


class Controls:
    """The state that the keys and the mouse set.

    Attributes:
        captured: The mouse turns the view, and its pointer is hidden.
        frozen: Culling keeps using the camera's place at the moment it was frozen.
        overlays: The groups of markers and collision boxes that are drawn.
    """

    def __init__(self, body: Body, overlays: Collection[Group] = (), fov: float = FOV) -> None:
        self.body, self.overlays, self.fov = body, set(overlays), fov
        self.captured = True
        self.frozen = self.shows_counts = self.shows_keys = self.full_screen = self.done = False
        self._held: set[str] = set()
        self._tapped: Counter[str] = Counter()  # so that a tap between two frames counts
        self._pointer: tuple[float, float] | None = None

    def press(self, key: str) -> None:
        self._held.add(key)
        self._tapped[key] += 1
        match key:
            case "F1":
                self.body.mode = "ghost"
            case "F2":
                self.body.mode = "fly"
            case "F3":
                self.body.mode = "walk"
            case "F4":
                self.frozen = not self.frozen
            case "F5":
                self.shows_counts = not self.shows_counts
            case "F6":
                self.overlays ^= {"collision"}
            case "F7":
                self.overlays ^= {"markers"}
            case "F8":
                self.full_screen = not self.full_screen
            case "H":
                self.shows_keys = not self.shows_keys
            case "ESCAPE":
                self.done, self.captured = not self.captured, False

    def release(self, key: str) -> None:
        self._held.discard(key)

    def point(self, x: float, y: float) -> None:
        if self.captured and self._pointer is not None:
            body, (old_x, old_y) = self.body, self._pointer
            body.yaw = (body.yaw - (x - old_x) * DEGREES_A_PIXEL) % 360
            body.pitch = max(-STEEPEST, min(STEEPEST, body.pitch - (y - old_y) * DEGREES_A_PIXEL))
        self._pointer = x, y

    def forget_pointer(self) -> None:
        """Call this before the pointer jumps, so that the jump does not turn the view."""
        self._pointer = None

    def widen(self, steps: int) -> None:
        self.fov = min(max(self.fov + steps * FOV_STEP, LEAST_FOV), MOST_FOV)

    def take_taps(self, key: str) -> int:
        """How often the key was pressed since the last wish was taken."""
        return self._tapped.pop(key, 0)

    def take_wish(self) -> Wish:
        down, self._tapped = self._held.union(self._tapped), Counter()
        pace = RUNNING if down & {"LEFT_SHIFT", "RIGHT_SHIFT"} else 1

        def axis(more: set[str], less: set[str]) -> int:
            return pace * (bool(down & more) - bool(down & less))

        return Wish(
            axis({"W", "UP"}, {"S", "DOWN"}),
            axis({"D", "RIGHT"}, {"A", "LEFT"}),
            axis({"SPACE"}, {"C", "LEFT_CONTROL", "RIGHT_CONTROL"}),
        )
