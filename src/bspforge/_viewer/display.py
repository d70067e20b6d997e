"""A window on the screen, by GLFW."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from bspforge._base.errors import BspforgeError, printable
from bspforge._viewer.controls import Controls

_OR_SHOT = "--shot out.png draws a picture with no window"

try:
    import glfw
except ImportError:
    raise BspforgeError(
        "the window needs glfw: "
        f"install '.[view]' from bspforge's folder, with pip, pipx or uv tool; {_OR_SHOT}"
    ) from None

_KEY_NAMES = {code: name[4:] for name, code in vars(glfw).items() if name.startswith("KEY_")}


class Display:
    def __init__(self, handle: Any) -> None:
        self._handle = handle
        self._captured = False
        self._windowed: tuple[int, ...] | None = None  # the place to return to from full screen

    @property
    def size(self) -> tuple[int, int]:
        """The size in pixels, which on a high-density screen is larger than the window's size."""
        width, height = glfw.get_framebuffer_size(self._handle)
        return width, height

    def set_title(self, title: str) -> None:
        glfw.set_window_title(self._handle, title)

    def flip(self) -> None:
        glfw.swap_buffers(self._handle)

    def connect(self, controls: Controls) -> None:
        def on_key(_: object, code: int, _scancode: int, action: int, _modifiers: int) -> None:
            if action != glfw.REPEAT:
                act = controls.press if action == glfw.PRESS else controls.release
                act(_KEY_NAMES.get(code, ""))

        def on_click(*_: object) -> None:
            controls.captured = True

        def on_close(_: object) -> None:
            controls.done = True

        glfw.set_key_callback(self._handle, on_key)
        glfw.set_mouse_button_callback(self._handle, on_click)
        glfw.set_window_close_callback(self._handle, on_close)
        glfw.set_cursor_pos_callback(self._handle, lambda _, x, y: controls.point(x, y))
        glfw.set_window_focus_callback(self._handle, lambda *_: controls.forget_pointer())

    def poll(self, controls: Controls) -> None:
        """Pass on the input, and follow what it asks of the window."""
        if all(self.size):
            glfw.poll_events()
        else:  # minimised, so no frame sets the pace
            glfw.wait_events_timeout(0.1)
        if controls.captured != self._captured:
            self._captured = controls.captured
            cursor = glfw.CURSOR_DISABLED if self._captured else glfw.CURSOR_NORMAL
            glfw.set_input_mode(self._handle, glfw.CURSOR, cursor)
            controls.forget_pointer()
        if controls.full_screen != (self._windowed is not None):
            self._toggle_full_screen()
            controls.forget_pointer()

    def _toggle_full_screen(self) -> None:
        handle = self._handle
        if self._windowed is not None:
            x, y, width, height = self._windowed
            no_monitor: Any = None
            glfw.set_window_monitor(handle, no_monitor, x, y, width, height, glfw.DONT_CARE)
            self._windowed = None
        elif monitor := glfw.get_primary_monitor():
            self._windowed = *glfw.get_window_pos(handle), *glfw.get_window_size(handle)
            mode = glfw.get_video_mode(monitor)
            glfw.set_window_monitor(handle, monitor, 0, 0, *mode.size, mode.refresh_rate)


def _failure(what: str, advice: str) -> BspforgeError:
    reason = printable(os.fsdecode(glfw.get_error()[1] or "no reason given"))
    return BspforgeError(f"{what} ({reason}); {advice}")


@contextmanager
def open_display(size: tuple[int, int], vsync: bool = True) -> Iterator[Display]:
    """Open a window and make its OpenGL context current."""
    glfw.ERROR_REPORTING = "ignore"  # results are checked, and Wayland refuses harmless requests
    if not glfw.init():
        raise _failure("there is no screen to open a window on", _OR_SHOT)
    try:
        glfw.window_hint(glfw.CONTEXT_VERSION_MAJOR, 3)
        glfw.window_hint(glfw.CONTEXT_VERSION_MINOR, 3)
        glfw.window_hint(glfw.OPENGL_PROFILE, glfw.OPENGL_CORE_PROFILE)
        glfw.window_hint(glfw.OPENGL_FORWARD_COMPAT, True)
        glfw.window_hint(glfw.SCALE_TO_MONITOR, True)
        if not (handle := glfw.create_window(*size, "bspforge", None, None)):
            raise _failure(
                "the window needs OpenGL 3.3",
                "install your graphics driver, or on Debian libgl1 and libgl1-mesa-dri; "
                + _OR_SHOT,
            )
        glfw.make_context_current(handle)
        glfw.swap_interval(int(vsync))
        yield Display(handle)
    finally:
        glfw.terminate()
