"""Rendering a template as one self-contained HTML file. Paths are relative to the package."""

import base64
import os
import posixpath
import re
from collections.abc import Iterator, Mapping
from importlib import resources

import jinja2

from bspforge._base.errors import printable

_RELATIVE_IMPORT = re.compile(r'\b(from |import )"(\.\.?/[^"]+)"')


def read_source(path: str) -> str:
    return resources.files("bspforge").joinpath(path).read_text("utf-8")


def _scripts_in(folder: str) -> Iterator[str]:
    for item in resources.files("bspforge").joinpath(folder).iterdir():
        if item.is_dir():
            yield from _scripts_in(f"{folder}/{item.name}")
        elif item.name.endswith(".js"):
            yield f"{folder}/{item.name}"


def _import_map(folders: Mapping[str, str]) -> dict[str, str]:
    """Each ES module as a data URL, under a bare name such as "game/sim/world.js".

    A data URL has no folder to resolve a relative import against, so those become bare names too.
    """
    names = {
        path: prefix + path.removeprefix(folder)
        for prefix, folder in folders.items()
        for path in _scripts_in(folder)
    }

    def data_url(path: str) -> str:
        def bare(found: re.Match[str]) -> str:
            target = posixpath.normpath(posixpath.join(posixpath.dirname(path), found[2]))
            return f'{found[1]}"{names[target]}"'

        source = _RELATIVE_IMPORT.sub(bare, read_source(path))
        return f"data:text/javascript;base64,{base64.b64encode(source.encode()).decode()}"

    return {name: data_url(path) for path, name in names.items()}


def render_page(template: str, scripts: Mapping[str, str], /, **values: object) -> Iterator[bytes]:
    """The template gets `values`, and as `imports` an import map of the modules in `scripts`.

    Args:
        scripts: Folders of ES modules, by the prefix that the template imports them under.
    """
    environment = jinja2.Environment(loader=jinja2.FunctionLoader(read_source), autoescape=True)
    chunks = environment.get_template(template).generate(values, imports=_import_map(scripts))
    return (chunk.encode(errors="backslashreplace") for chunk in chunks)  # a path may not be UTF-8


def render_report(folder: str, source: str, /, **values: object) -> Iterator[bytes]:
    """The page of a check of the file `source`. The folder's page.html extends the shared frame."""
    scripts = {"report": "_web/report", "page": folder}
    title = printable(os.path.basename(source))
    return render_page(f"{folder}/page.html", scripts, title=title, **values)
