"""Run a command in the project's environment, setting that up first.

    python tools/run.py pytest

This is `uv run`, for machines that may not have uv: it then installs one inside the checkout.
"""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def find_uv() -> str:
    scripts = ROOT / ".uv" / ("Scripts" if os.name == "nt" else "bin")
    path = os.pathsep.join([os.environ.get("PATH", ""), str(scripts)])
    if not shutil.which("uv", path=path):
        venv.create(scripts.parent, with_pip=True)
        subprocess.run([scripts / "python", "-m", "pip", "install", "--quiet", "uv"], check=True)
    return shutil.which("uv", path=path) or sys.exit("uv could not be installed")


if __name__ == "__main__":
    sys.exit(subprocess.call([find_uv(), "run", "--frozen", "--project", ROOT, *sys.argv[1:]]))
