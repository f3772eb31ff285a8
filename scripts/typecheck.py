"""Run mypy on the three source folders laid out as they install: as one package. Arguments go to mypy."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LAYOUT = {"reasoner": "reasoner", "perception": "reasoner/perception", "adapters": "reasoner/adapters"}


def main() -> int:
    with tempfile.TemporaryDirectory() as tree:
        for folder, place in LAYOUT.items():
            shutil.copytree(ROOT / folder, Path(tree, place), ignore=shutil.ignore_patterns("__pycache__", "*.npz"))
        options = ["--config-file", str(ROOT / "pyproject.toml"), "--cache-dir", str(ROOT / ".mypy_cache")]
        return subprocess.run([sys.executable, "-m", "mypy", *options, *sys.argv[1:], "reasoner"], cwd=tree).returncode


if __name__ == "__main__":
    sys.exit(main())
