"""Stands in for PyInstaller's pyimod03_ctypes, which imports ctypes before every build.

That finds bundled libraries by bare name, and glfw opens its own by path.
"""


def install() -> None:
    pass
