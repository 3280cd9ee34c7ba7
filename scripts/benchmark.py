"""Speed and size, each beside a baseline measured in the same run.

Usage: .venv/bin/python scripts/benchmark.py [NAME...]
"""

import importlib
import os
import sys
import tempfile
from pathlib import Path

NAMES = ("screen", "odds", "simulation")

if __name__ == "__main__":
    chosen = sys.argv[1:] or NAMES
    if not set(chosen) <= set(NAMES):
        sys.exit(f"The benchmarks are {', '.join(NAMES)}")
    # They drive a terminal as the tests do.
    sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
    for name in chosen:
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            os.environ["AFFRAY_SAVES"] = folder
            print(f"\n{name}")
            importlib.import_module(f"benchmarks.{name}").main()
