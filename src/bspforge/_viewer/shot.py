"""Screenshots, drawn without a window. The same arguments give the same picture."""

from collections.abc import Collection, Iterable

from PIL import Image

from bspforge._base.errors import BspforgeError
from bspforge._scene.camera import Camera
from bspforge._scene.materials import Group
from bspforge._scene.model import Scene
from bspforge._scene.simulation import changed_vertices
from bspforge._viewer.context import offscreen
from bspforge._viewer.culling import Culler


def take_shots(
    scene: Scene,
    cameras: Iterable[Camera],
    size: tuple[int, int],
    culled: bool = True,
    seconds: float = 0,
    overlays: Collection[Group] = (),
    captioned: bool = False,
) -> list[Image.Image]:
    """An RGB image from each camera."""
    context = offscreen()
    try:
        from bspforge._viewer.renderer import Renderer  # noqa: PLC0415 - moderngl is optional

        largest = context.info["GL_MAX_RENDERBUFFER_SIZE"]
        if not 0 < min(size) <= max(size) <= largest:
            raise BspforgeError(f"a shot's width and height must be from 1 to {largest}")
        framebuffer = context.simple_framebuffer(size)
        renderer, culler = Renderer(context, scene), Culler(scene)
        actions = [start() for start in scene.actions]
        for action in actions:
            action.advance(seconds, None)
        shots = []
        for camera in cameras:
            for change in changed_vertices(actions, camera):
                renderer.update_vertices(*change)
            faces = culler.visible(camera, size[0] / size[1]) if culled else None
            counts = renderer.draw(framebuffer, camera, seconds, faces, overlays)
            if captioned:
                renderer.caption(framebuffer, f"{scene.axes.format_camera(camera)}  {counts}")
            shots.append(Image.frombytes("RGB", size, framebuffer.read(), "raw", "RGB", 0, -1))
        return shots
    finally:
        # While it is current, no window can open.
        context.__exit__(None, None, None)  # type: ignore[no-untyped-call]
        context.release()
