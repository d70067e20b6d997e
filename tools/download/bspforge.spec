# PyInstaller's recipe. package.py runs it, and names a folder that holds the compiled package.
import py_compile
import shutil
import sys
import tomllib
from pathlib import Path

sys.path.insert(0, SPECPATH)
import contents
import licences

source = Path(sys.argv[1]).resolve()
project = tomllib.loads(Path(SPECPATH, "..", "..", "pyproject.toml").read_text("utf-8"))["project"]
programs = project["scripts"]
for name, entry in programs.items():
    module, function = entry.split(":")
    script = f"import sys\nfrom {module} import {function}\nsys.exit({function}())\n"
    (source / f"run-{name}.py").write_text(script)

analysis = Analysis(
    [str(source / f"run-{name}.py") for name in programs],
    pathex=[str(source)],
    hiddenimports=contents.modules(source),
    datas=contents.data_files(source),
    binaries=contents.loaded_libraries(),
    excludes=contents.UNUSED_MODULES,
)
binaries = [entry for entry in analysis.binaries if contents.is_shipped(entry[0])]
datas = [entry for entry in analysis.datas if contents.is_shipped(entry[0])]
modules = PYZ(analysis.pure)
(ctypes_hook,) = (path for name, path, _ in modules.dependencies if name == "pyimod03_ctypes")
py_compile.compile(Path(SPECPATH, "no_ctypes_hook.py"), ctypes_hook, doraise=True)

# PyInstaller's start-up hooks are left out. They would import inspect, pkgutil and multiprocessing
# before every build, to mend uses of them that bspforge does not have.
executables = [
    EXE(
        modules,
        [script for script in analysis.scripts if script[0] == f"run-{name}"],
        name=name,
        exclude_binaries=True,
    )
    for name in programs
]
COLLECT(*executables, binaries, datas, name="bspforge")

folder = Path(DISTPATH, "bspforge", "licences")
for owner, name, path in licences.find([*analysis.pure, *binaries], source):
    (folder / owner / name).parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(path, folder / owner / name)
