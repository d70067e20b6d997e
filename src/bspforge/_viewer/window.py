"""Walking a Scene in a window."""

import time
from collections.abc import Collection

from bspforge._base.errors import printable
from bspforge._scene.camera import Camera
from bspforge._scene.materials import Group
from bspforge._scene.model import Scene
from bspforge._scene.simulation import Simulation, changed_vertices
from bspforge._viewer import context
from bspforge._viewer.context import limit_mesa_threads
from bspforge._viewer.controls import Controls
from bspforge._viewer.culling import Culler
from bspforge._viewer.display import Display, open_display

SIZE = 1024, 640
TITLE_SECONDS = 0.1  # between updates of the title, which are slow on some desktops
MESSAGE_SECONDS = 4
_MODES = {"ghost": "no collision", "fly": "flying", "walk": "walking"}


class WindowRenderer:
    """Draws a Scene's frames on a display."""

    def __init__(self, scene: Scene, display: Display) -> None:
        self._display = display
        self._context = context.current()
        from bspforge._viewer.renderer import Renderer  # noqa: PLC0415 - moderngl is optional

        self._renderer = Renderer(self._context, scene)
        self.update_vertices = self._renderer.update_vertices
        self.screen = self._context.screen
        self._culler = Culler(scene)

    def draw(
        self,
        camera: Camera,
        culled_from: Camera,
        seconds: float,
        caption: str = "",
        overlays: Collection[Group] = (),
        message: str = "",
    ) -> None:
        width, height = self._display.size
        if not width or not height:
            return
        screen = self.screen
        screen.viewport = screen.scissor = 0, 0, width, height
        faces = self._culler.visible(culled_from, width / height)
        counts = self._renderer.draw(screen, camera, seconds, faces, overlays)
        if text := "\n".join(filter(None, [caption and f"{caption}  {counts}", message])):
            self._renderer.caption(screen, text)


def _title(scene: Scene, camera: Camera, controls: Controls) -> str:
    name, view = scene.name, scene.axes.format_camera(camera)
    states = {
        "culling frozen": controls.frozen,
        "figures": controls.shows_counts,
        "mouse free": not controls.captured,
    }
    notes = [state for state, holds in states.items() if holds]
    return " | ".join([f"bspforge: {printable(name)}", view, _MODES[controls.body.mode], *notes])


def show(scene: Scene, overlays: Collection[Group] = ()) -> None:
    """Returns when the window is closed."""
    simulation = Simulation(scene)
    body, message, said = simulation.body, "", 0.0
    controls = Controls(body, overlays)
    limit_mesa_threads()
    with open_display(SIZE) as display:
        renderer = WindowRenderer(scene, display)
        display.connect(controls)
        culled_from = body.camera()
        started = before = time.perf_counter()
        titled = mean = 0.0
        while not controls.done:
            display.poll(controls)
            now = time.perf_counter()
            elapsed, before = now - before, now
            mean += (elapsed - mean) / 8
            if controls.take_tap("E"):
                message, said = simulation.use(), now
            elif now - said > MESSAGE_SECONDS:
                message = ""
            simulation.advance(elapsed, controls.take_wish())
            camera = body.camera()
            for change in changed_vertices(simulation.actions, camera):
                renderer.update_vertices(*change)
            if not controls.frozen:
                culled_from = camera
            caption = f"{1000 * mean:.1f} ms" if controls.shows_counts else ""
            renderer.draw(camera, culled_from, now - started, caption, controls.overlays, message)
            display.flip()
            if now - titled > TITLE_SECONDS:
                display.set_title(_title(scene, camera, controls))
                titled = now
