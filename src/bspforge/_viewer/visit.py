"""What the window shows from frame to frame: a Scene in play, the camera and a message."""

from collections.abc import Collection
from dataclasses import replace

from bspforge._base.errors import printable
from bspforge._scene.camera import FOV, Camera
from bspforge._scene.materials import Group
from bspforge._scene.model import Scene
from bspforge._scene.simulation import Simulation
from bspforge._viewer.controls import KEY_LIST, Controls

MESSAGE_SECONDS = 4
_MODES = {"ghost": "no collision", "fly": "flying", "walk": "walking"}


class Visit:
    """It starts at `start`, or else at the first spawn.

    Attributes:
        fault: Why the level on show is not the one that was last saved.
    """

    def __init__(
        self,
        scene: Scene,
        overlays: Collection[Group] = (),
        start: Camera | None = None,
        fov: float = FOV,
    ) -> None:
        self.scene, self.simulation = scene, Simulation(scene)
        self.controls = Controls(self.simulation.body, overlays, fov)
        self.fault, self._spawn = "", -1 if start else 0
        if start:
            self.simulation.body.look_from(start)
        self._say("H lists the keys")

    def change_scene(self, scene: Scene) -> None:
        """The camera stays, and all that moves starts afresh."""
        old = self.simulation.body
        self.scene, self.simulation, self.fault = scene, Simulation(scene), ""
        self.controls.body = self.simulation.body
        self.controls.body.look_from(old.camera(), old.mode)
        self._say("Reloaded" + ", with warnings in the terminal" * bool(scene.notices))

    def advance(self, seconds: float) -> None:
        controls, spawns = self.controls, self.scene.spawns
        self._message_left -= min(seconds, 1)  # loading may have taken longer than it lasts
        if controls.take_taps("E"):
            self._say(self.simulation.use())
        if step := controls.take_taps("N") - controls.take_taps("P"):
            self._spawn = (self._spawn + step) % len(spawns)
            controls.body.place(spawns[self._spawn])
            self._say(f"Start {self._spawn + 1} of {len(spawns)}")
        if step := controls.take_taps("EQUAL") - controls.take_taps("MINUS"):
            controls.widen(step)
            self._say(f"Field of view {controls.fov:g}")
        self.simulation.advance(seconds, controls.take_wish())

    def camera(self) -> Camera:
        return replace(self.simulation.body.camera(), fov=self.controls.fov)

    def text(self) -> str:
        """To be drawn over the frame."""
        said = [self.fault, *(self._message.splitlines() if self._message_left > 0 else ())]
        lines = [*map(printable, said), KEY_LIST if self.controls.shows_keys else ""]
        return "\n".join(filter(None, lines))

    def title(self) -> str:
        controls, view = self.controls, self.scene.axes.format_camera(self.camera())
        states = {
            f"fov {controls.fov:g}": controls.fov != FOV,
            "culling frozen": controls.frozen,
            "figures": controls.shows_counts,
            "mouse free": not controls.captured,
            "not reloaded": self.fault,
        }
        notes = [state for state, holds in states.items() if holds]
        name = f"bspforge: {printable(self.scene.name)}"
        return " | ".join([name, view, _MODES[controls.body.mode], *notes])

    def _say(self, message: str) -> None:
        self._message, self._message_left = message, float(MESSAGE_SECONDS)
