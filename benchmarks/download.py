"""Time one small map from the Linux download and from the wheel, on the same Python.

python3 tools/package.py linux
python3 tools/run.py python benchmarks/download.py
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tools"))

from measure import Run, print_table, race
from package import archive_path
from run import ROOT, find_uv


def install_wheel() -> Path:
    folder = ROOT / "build" / "wheel-env"
    subprocess.run(
        [find_uv(), "sync", "-q", "--frozen", "--no-dev", "--no-editable", "-p", sys.executable],
        cwd=ROOT,
        env=os.environ | {"UV_PROJECT_ENVIRONMENT": str(folder)},
        check=True,
    )
    return folder / "bin" / "bspforge"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=100)
    parser.add_argument("--installed", type=Path, help="a wheel's bspforge (default: install one)")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        shutil.unpack_archive(archive_path("linux"), folder)
        words = ["build", ROOT / "examples" / "sample.wad", "-o", Path(folder, "out.wad")]
        wheel = Run("wheel", [arguments.installed or install_wheel(), *words])
        download = Run("download", [Path(folder, "bspforge", "bspforge"), *words])
        race([wheel, download], arguments.rounds)
    print_table(
        [
            {"from": run.label, "ms": 1000 * run.seconds, "ratio": run.seconds / wheel.seconds}
            for run in (wheel, download)
        ]
    )


if __name__ == "__main__":
    main()
