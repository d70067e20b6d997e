"""Compiles the core in other ways, and checks that each builds the same bytes as the checkout.

    python tools/run.py --group cross python tools/compare_cores.py WAD [clang] [arm]

clang  Clang and its own library, as on macOS, held to what MSVC takes, with macOS's small stacks.
       It also links the fuzzers, in build/cores/clang.
arm    GCC for 64-bit Arm, run under qemu. It needs micromamba, for a Python of that processor.
"""

import argparse
import os
import re
import resource
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import nanobind

ROOT = Path(__file__).resolve().parent.parent

# Between them these run every stage, and each function of the C library that shapes a result.
RUNS = (
    "",
    "--maps MAP02 --format xgl3 --effort best --blockmap-origin all",
    "--maps MAP30 --goal vanilla --limits visplanes=20",
)

# windows.h defines the first three. MSVC has no GNU extensions, and its headers include less.
LIKE_MSVC = "-Dnear= -Dfar= -Dsmall=char -pedantic-errors -D_LIBCPP_REMOVE_TRANSITIVE_INCLUDES"
THREAD_STACK_BYTES = 512 * 1024


def run(*command: object, **keywords) -> str:
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, **keywords)
    if result.returncode:
        sys.exit(f"{command[0]} failed:\n{result.stdout}{result.stderr}")
    return result.stdout


def compile_core(folder: Path, **settings: object) -> Path:
    """Returns a folder that holds the package with that core."""
    settings |= {"CMAKE_BUILD_TYPE": "Release", "BSPFORGE_WERROR": "ON"}
    settings |= {"nanobind_DIR": nanobind.cmake_dir(), "Python_EXECUTABLE": sys.executable}
    run("cmake", "-S", ROOT, "-B", folder, "-GNinja", *(f"-D{k}={v}" for k, v in settings.items()))
    run("cmake", "--build", folder)
    package = folder / "site" / "bspforge"
    shutil.rmtree(package, ignore_errors=True)
    shutil.copytree(ROOT / "src/bspforge", package, ignore=shutil.ignore_patterns("*.so"))
    shutil.copy(next(folder.glob("_core*.so")), package / "_core.so")
    return package.parent


def with_clang(folder: Path) -> tuple[list[object], Path]:
    flags = f"-stdlib=libc++ {LIKE_MSVC}"
    site = compile_core(
        folder, CMAKE_CXX_COMPILER="clang++-19", CMAKE_CXX_FLAGS=flags, BSPFORGE_FUZZERS="ON"
    )
    return [sys.executable], site


def for_arm(folder: Path) -> tuple[list[object], Path]:
    python, version = folder / "python", sysconfig.get_python_version()
    if not python.exists():
        source = "--platform", "linux-aarch64", "--override-channels", "--channel", "conda-forge"
        run("micromamba", "create", "--yes", "--prefix", python, *source, f"python={version}")
    site = compile_core(
        folder,
        CMAKE_SYSTEM_NAME="Linux",
        CMAKE_SYSTEM_PROCESSOR="aarch64",
        CMAKE_CXX_COMPILER="aarch64-linux-gnu-g++",
        Python_INCLUDE_DIR=python / "include" / f"python{version}",
    )
    code = run("aarch64-linux-gnu-objdump", "-d", next(folder.rglob("tally.cpp.o")))
    if not re.search(r"fcmgt\s+v\d+\.4s", code):
        sys.exit("the compiler did not turn the portable loop of nodes/tally.cpp into NEON")
    return ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", python / "bin/python"], site


def small_stacks() -> None:
    resource.setrlimit(resource.RLIMIT_STACK, (THREAD_STACK_BYTES, THREAD_STACK_BYTES))


def results(python: list[object], site: Path | None, wad: Path, folder: Path) -> list[bytes]:
    # Without the `site` module, the environment's own bspforge cannot get in the way.
    command = [*python, *(["-S"] if site else []), "-m", "bspforge", "build", wad]
    environment = os.environ | ({"PYTHONPATH": str(site)} if site else {})
    built, output = [], folder / "built.wad"
    for flags in RUNS:
        run(*command, "-o", output, *flags.split(), env=environment, preexec_fn=small_stacks)
        built.append(output.read_bytes())
    return built


def main() -> None:
    ways = {"clang": with_clang, "arm": for_arm}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("wad", type=Path, help="one with MAP02 and MAP30, such as freedoom2.wad")
    parser.add_argument("ways", nargs="*", choices=[*ways, []], help="default: all")
    arguments = parser.parse_args()
    (folder := ROOT / "build" / "cores").mkdir(parents=True, exist_ok=True)
    wanted = results([sys.executable], None, arguments.wad, folder)
    for name in arguments.ways or ways:
        built = results(*ways[name](folder / name), arguments.wad, folder)
        for flags, ours, theirs in zip(RUNS, wanted, built, strict=True):
            if ours != theirs:
                sys.exit(f"{name}: other bytes from `bspforge build {flags}`")
        print(f"{name}: the same bytes in {len(RUNS)} builds")


if __name__ == "__main__":
    main()
