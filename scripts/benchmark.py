"""Speed and size, each beside a baseline measured in the same run.

Usage: .venv/bin/python scripts/benchmark.py [NAME...]
"""

import compileall
import importlib
import os
import sys
import tempfile
from pathlib import Path

NAMES = (
    "screen",
    "dungeon",
    "reactions",
    "features",
    "growth",
    "odds",
    "simulation",
    "waiting",
    "replay",
    "table",
    "pages",
    "bestiary",
    "importing",
    "tuning",
    "tricks",
    "options",
)

if __name__ == "__main__":
    chosen = sys.argv[1:] or NAMES
    if not set(chosen) <= set(NAMES):
        sys.exit(f"The benchmarks are {', '.join(NAMES)}")
    # An installed copy starts from compiled files, as Textual does, so a checkout should too.
    for source in ("engine", "tui"):
        compileall.compile_dir(Path(__file__).parents[1] / source, quiet=1)
    # They drive a terminal as the tests do.
    sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
    for name in chosen:
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            Path("config.toml").write_text("tips = false")
            os.environ |= {"AFFRAY_SAVES": folder, "AFFRAY_TABLES": folder, "AFFRAY_CONFIG": f"{folder}/config.toml"}
            os.environ["AFFRAY_DATA"] = folder
            print(f"\n{name}")
            importlib.import_module(f"benchmarks.{name}").main()
