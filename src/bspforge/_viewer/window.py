"""Walking a Scene in a window."""

import gc
import time
from collections.abc import Callable, Collection

from bspforge._base.errors import BspforgeError
from bspforge._scene.camera import Camera
from bspforge._scene.materials import Group
from bspforge._scene.model import Scene
from bspforge._scene.simulation import changed_vertices
from bspforge._viewer import context
from bspforge._viewer.context import limit_mesa_threads
from bspforge._viewer.culling import Culler
from bspforge._viewer.display import Display, open_display
from bspforge._viewer.visit import Visit

SIZE = 1024, 640
TITLE_SECONDS = 0.1  # between updates of the title, which are slow on some desktops


class WindowRenderer:
    """Draws a Scene's frames on a display."""

    def __init__(self, scene: Scene, display: Display) -> None:
        self._display = display
        self._context = context.current()
        self._context.gc_mode = "context_gc"  # it lists what is dropped, for change_scene to free
        self.screen = self._context.screen
        self._load(scene)

    def change_scene(self, scene: Scene) -> None:
        del self._renderer, self.update_vertices
        gc.collect()
        dropped = self._context.objects
        while dropped:
            if hasattr(each := dropped.pop(), "release"):  # Context.gc trips on released ones
                each.release()
        self._load(scene)

    def _load(self, scene: Scene) -> None:
        from bspforge._viewer.renderer import Renderer  # noqa: PLC0415 - moderngl is optional

        self._renderer = Renderer(self._context, scene)
        self.update_vertices = self._renderer.update_vertices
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


def _reload(visit: Visit, renderer: WindowRenderer, reopen: Callable[[], Scene | None]) -> None:
    try:
        scene = reopen()
    except BspforgeError as error:
        visit.fault = f"Not reloaded: {error}"
        return
    if scene:
        visit.change_scene(scene)
        renderer.change_scene(scene)


def show(visit: Visit, reopen: Callable[[], Scene | None] = lambda: None) -> None:
    """Returns when the window is closed. `reopen` is asked each frame for a newer Scene."""
    controls = visit.controls
    limit_mesa_threads()
    with open_display(SIZE) as display:
        renderer = WindowRenderer(visit.scene, display)
        display.connect(controls)
        culled_from = visit.camera()
        started = before = time.perf_counter()
        titled = mean = 0.0
        while not controls.done:
            display.poll(controls)
            _reload(visit, renderer, reopen)
            now = time.perf_counter()
            elapsed, before = now - before, now
            mean += (elapsed - mean) / 8
            visit.advance(elapsed)
            camera = visit.camera()
            for change in changed_vertices(visit.simulation.actions, camera):
                renderer.update_vertices(*change)
            if not controls.frozen:
                culled_from = camera
            caption = f"{1000 * mean:.1f} ms" if controls.shows_counts else ""
            seconds = now - started
            renderer.draw(camera, culled_from, seconds, caption, controls.overlays, visit.text())
            display.flip()
            if now - titled > TITLE_SECONDS:
                display.set_title(visit.title())
                titled = now
