"""An OpenGL context, or a message that says what to install."""

import os
import sys
from typing import TYPE_CHECKING, Any

from bspforge._base.errors import BspforgeError
from bspforge._base.machine import start_pool, usable_cores

if TYPE_CHECKING:
    from moderngl import Context


def limit_mesa_threads() -> None:
    """Turn Mesa's threads off if too few can start: its software renderer would hang on them."""
    needed = 2 * min(usable_cores(), 32) + 4
    pool, started = start_pool(needed)
    pool.close()
    if started < needed:
        os.environ["LP_NUM_THREADS"] = "0"


def offscreen() -> "Context":
    """A context without a window, which on Linux needs no screen. The caller releases it."""
    limit_mesa_threads()
    if sys.platform == "linux":
        return _create(standalone=True, backend="egl", libgl="libGL.so.1", libegl="libEGL.so.1")
    return _create(standalone=True)


def current() -> "Context":
    """The context of the window that was last made current."""
    return _create()


def _create(**settings: Any) -> "Context":
    try:
        import moderngl  # noqa: PLC0415 - it is optional
    except ImportError as error:
        raise BspforgeError(
            "the viewer needs the `view` extra: "
            "install '.[view]' from bspforge's folder, with pip, pipx or uv tool"
        ) from error
    try:
        return moderngl.create_context(require=330, **settings)
    except Exception as error:  # glcontext raises nothing narrower
        raise BspforgeError(
            f"OpenGL 3.3 is not available ({error}); install a graphics driver, "
            "or on Debian: apt install libegl1 libgl1 libgl1-mesa-dri"
        ) from error
