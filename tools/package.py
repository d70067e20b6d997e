"""Make a download: one folder with bspforge's programs, which needs no Python.

    python3 tools/package.py linux|windows|macos

Each system makes its own, and Linux also makes the one for Windows. See docs/install.md.
"""

import argparse
import ast
import os
import platform
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import tomllib
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import wine
from run import ROOT, find_uv

PARTS = ROOT / "tools" / "download"
HOST = {"win32": "windows", "darwin": "macos"}.get(sys.platform, sys.platform)
WINDOWS_PYTHON = "3.12"
CROSS_PROGRAMS = {
    "micromamba": "it installs conda-forge's Python for Windows",
    "wine": "on Debian: apt install wine wine64",
    "x86_64-w64-mingw32-g++-posix": "on Debian: apt install g++-mingw-w64-x86-64-posix",
}

# Debian's packages whose code is linked into the core: libstdc++ and libgcc; start-up and threads.
MINGW_RUNTIMES = ["gcc-mingw-w64-base", "mingw-w64-common"]


@dataclass
class Target:
    """A Python with the locked dependencies and PyInstaller, and the core compiled for it."""

    python: list[str | Path]
    variables: dict[str, str]
    core: Path


def archive_path(system: str) -> Path:
    version = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    # An emulated Python on Windows is told the real processor, so its own build must say.
    machine = sysconfig.get_platform() if HOST == "windows" else platform.machine()
    cpu = "arm64" if system == HOST and machine.endswith(("arm64", "aarch64")) else "x86_64"
    ending = "tar.gz" if system == "linux" else "zip"
    return ROOT / "dist" / f"bspforge-{version}-{system}-{cpu}.{ending}"


def call(*command: str | Path, env: dict[str, str] | None = None) -> str:
    """Returns the output, which is shown only if the command fails."""
    done = subprocess.run(command, cwd=ROOT, env=env, input=b"", capture_output=True)
    output, errors = (data.decode(errors="replace") for data in (done.stdout, done.stderr))
    if done.returncode:
        sys.exit(f"{output}{errors}package.py: this failed: {' '.join(map(str, command))}")
    return output.strip()


def install_locked(work: Path, groups: list[str], *destination: str | Path) -> None:
    uv, listing = find_uv(), work / "requirements.txt"
    call(uv, "export", "-q", "--frozen", "--no-dev", "--no-emit-project", *groups, "-o", listing)
    call(uv, "pip", "sync", "-q", listing, *destination)


def make_environment(folder: Path, groups: list[str]) -> Path:
    call(find_uv(), "venv", "-q", "--allow-existing", "--python", sys.executable, folder)
    install_locked(folder, groups, "--python", folder)
    return folder / ("Scripts" if HOST == "windows" else "bin")


def native_target(work: Path) -> Target:
    scripts = make_environment(work / "env", ["--extra=view", "--group=package"])
    # The checkout's own core, which is compiled only if it is out of date.
    core = call(
        *(find_uv(), "run", "--frozen", "--no-dev", "--python", sys.executable, "python", "-c"),
        "from bspforge import _core; print(ascii(_core.__file__))",
    )
    return Target([scripts / "python"], dict(os.environ), Path(ast.literal_eval(core)))


def install_windows_python(prefix: Path) -> None:
    if not (prefix / "python.exe").exists():
        call(
            *("micromamba", "create", "--yes", "--quiet", "--prefix", prefix, "--platform=win-64"),
            *("--override-channels", "--channel=conda-forge", f"python={WINDOWS_PYTHON}"),
        )
    # pip, put where Linux would have it. To Windows, this folder and Lib are one.
    shutil.rmtree(prefix / "lib", ignore_errors=True)
    # It crashes Wine 8, and the platform module does without it.
    (prefix / "DLLs" / "_wmi.pyd").unlink(missing_ok=True)
    install_locked(
        prefix.parent,
        ["--extra=view", "--group=package"],
        *("--target", prefix / "Lib" / "site-packages", "--python", sys.executable),
        *("--python-platform=x86_64-pc-windows-msvc", f"--python-version={WINDOWS_PYTHON}"),
        "--no-compile-bytecode",
    )


def cross_target(work: Path, cleanup: ExitStack) -> Target:
    for program, hint in CROSS_PROGRAMS.items():
        if not shutil.which(program):
            sys.exit(f"package.py: {program} is needed, but is not on the path ({hint})")
    prefix, build = work / "python", work / "core"
    install_windows_python(prefix)
    variables = cleanup.enter_context(wine.session(prefix, prefix / "Library" / "bin"))
    wine.install_c_runtime(prefix / "ucrtbase.dll")
    tools = make_environment(work / "tools", ["--only-group=cross"])
    nanobind = call(tools / "python", "-m", "nanobind", "--cmake_dir")
    settings = {
        "CMAKE_BUILD_TYPE": "Release",
        "CMAKE_MAKE_PROGRAM": tools / "ninja",
        "CMAKE_POLICY_DEFAULT_CMP0190": "NEW",  # runs the interpreter through the emulator
        "CMAKE_TOOLCHAIN_FILE": PARTS / "mingw.cmake",
        "NB_SUFFIX": ".pyd",  # else nanobind runs it without the emulator, to ask
        "NB_SUFFIX_S": ".pyd",
        "Python_EXECUTABLE": prefix / "python.exe",
        "Python_INCLUDE_DIR": prefix / "include",
        "Python_LIBRARY": prefix / "libs" / f"python{WINDOWS_PYTHON.replace('.', '')}.lib",
        "nanobind_DIR": nanobind,
    }
    definitions = (f"-D{name}={value}" for name, value in settings.items())
    call(tools / "cmake", "-S.", "-B", build, "-GNinja", *definitions, env=variables)
    call(tools / "cmake", "--build", build, f"-j{os.cpu_count()}", env=variables)
    (core,) = build.glob("_core*.pyd")
    return Target(["wine", prefix / "python.exe"], variables, core)


def bundle(work: Path, target: Target) -> Path:
    """Run PyInstaller. Returns the folder that it made."""
    package = work / "source" / "bspforge"
    shutil.rmtree(package, ignore_errors=True)
    compiled = shutil.ignore_patterns("__pycache__", "_core.*")
    shutil.copytree(ROOT / "src" / "bspforge", package, ignore=compiled)
    shutil.copy(target.core, package)
    here = work.relative_to(ROOT)  # means the same under Wine
    call(
        *(*target.python, "-m", "PyInstaller", "--noconfirm", "--clean", "--log-level=WARN"),
        *("--workpath", here / "work", "--distpath", here / "bundle"),
        *(PARTS.relative_to(ROOT) / "bspforge.spec", "--", here / "source"),
        # Nothing to inflate at start. The archive compresses it all.
        env=target.variables | {"PYINSTALLER_ZLIB_COMPRESSION_LEVEL": "0"},
    )
    return work / "bundle" / "bspforge"


def without_owner(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid, member.gid, member.uname, member.gname = 0, 0, "", ""
    return member


def write_archive(folder: Path, archive: Path) -> None:
    if archive.suffix == ".gz":
        with tarfile.open(archive, "w:gz", compresslevel=6) as file:
            file.add(folder, folder.name, filter=without_owner)
    elif HOST == "macos":  # Python's framework holds symbolic links, which zipfile cannot store
        call("ditto", "-c", "-k", "--norsrc", "--keepParent", folder, archive)
    else:
        shutil.make_archive(str(archive.with_suffix("")), "zip", folder.parent, folder.name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("system", choices=["linux", "windows", "macos"])
    system = parser.parse_args().system
    if system != HOST and (HOST, system) != ("linux", "windows"):
        parser.error(f"the download for {system} cannot be made on {HOST}")
    work, archive = ROOT / "build" / "package" / system, archive_path(system)
    work.mkdir(parents=True, exist_ok=True)
    archive.parent.mkdir(exist_ok=True)
    archive.unlink(missing_ok=True)
    print(f"Making {archive.name}; the first time takes some minutes", flush=True)
    with ExitStack() as cleanup:
        target = native_target(work) if system == HOST else cross_target(work, cleanup)
        folder = bundle(work, target)
    if system == "linux":
        # Python's own files only: stripping breaks the libraries that wheels have patched.
        call("strip", *folder.glob("_internal/libpython*"), *folder.glob("**/lib-dynload/*.so"))
    if system != HOST:
        for name in MINGW_RUNTIMES:
            (folder / "licences" / name).mkdir()
            shutil.copy(f"/usr/share/doc/{name}/copyright", folder / "licences" / name)
        shutil.copy("/usr/share/common-licenses/GPL-3", folder / "licences" / MINGW_RUNTIMES[0])
    code = shutil.ignore_patterns("*.py", "__pycache__")
    shutil.copytree(ROOT / "src/bspforge/_doom/editors", folder / "editors", ignore=code)
    shutil.copy(ROOT / "LICENSE", folder / "LICENSE.txt")
    shutil.copy(PARTS / "README.txt", folder)
    write_archive(folder, archive)
    print(f"{archive.relative_to(ROOT)}: {archive.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
