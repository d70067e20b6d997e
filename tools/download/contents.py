"""What a download holds, where following the imports does not tell."""

import re
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_dynamic_libs

# Libraries import these for what bspforge never asks of them. hashlib works without OpenSSL.
UNUSED_MODULES = [
    *("ssl", "_ssl", "_hashlib", "sqlite3", "tkinter", "curses", "readline", "_uuid"),
    *("setuptools", "pkg_resources", "_distutils_hack", "pydoc_data"),
    *("PIL._avif", "PIL._imagingtk", "PIL._imagingcms", "numpy.f2py"),
    *("pygments", "markdown_it"),  # rich's source listings and Markdown
]

# On Linux, these are the system's. A graphics driver loads into the process and needs its own
# system's C++ and X11 libraries, which a bundled copy would hide.
_LINUX_LIBRARIES = re.compile(r"lib(stdc\+\+|gcc_s|z|X\w*|xcb.*|bsd|md|wayland.*|xkbcommon)\.so")

# Part of Windows 10 and later, which ignores a program's copy.
_WINDOWS_LIBRARIES = re.compile(r"(?i)ucrtbase\.dll|api-ms-win-")


def modules(source: Path) -> list[str]:
    """All of bspforge's, as it imports some by name, and those that C code imports."""
    paths = (path.relative_to(source).with_suffix("") for path in source.glob("bspforge/**/*.py"))
    names = [".".join(path.parts).removesuffix(".__init__") for path in paths]
    return [*names, "_moderngl", "glcontext"]


def data_files(source: Path) -> list[tuple[str, str]]:
    return [
        (str(path), str(path.parent.relative_to(source)))
        for path in source.glob("bspforge/**/*.*")
        if path.suffix not in (".py", ".pyc", ".pyi", ".pyd", ".so")
    ]


def loaded_libraries() -> list[tuple[str, str]]:
    """Those opened with ctypes."""
    return collect_dynamic_libs("glfw")


def is_shipped(name: str) -> bool:
    if sys.platform == "win32":
        return not _WINDOWS_LIBRARIES.match(name)
    return not _LINUX_LIBRARIES.match(name)
