"""How long a whole default `affray simulate` takes, beside a release, on that release's bundled fights."""

import json
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

RELEASE = "968e36e"
ROOT = Path(__file__).resolve().parents[2]
NOT_ALONE = ("reed-maze", "heron-point")
"""These are later fights of a campaign, and have no party of their own."""


def forecast(source: Path, fight: Path) -> tuple[float, dict]:
    command = [sys.executable, "-m", "affray", "simulate", str(fight), "--seed", "1", "--json"]
    began = time.perf_counter()
    ran = subprocess.run(command, env=os.environ | {"PYTHONPATH": str(source)}, capture_output=True, check=True)
    return time.perf_counter() - began, json.loads(ran.stdout)


def main() -> None:
    archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, capture_output=True, check=True).stdout
    subprocess.run(["tar", "x"], input=archive, check=True)
    subprocess.run([sys.executable, "-m", "compileall", "-q", "engine"], check=True)
    ratios = []
    for fight in (one for one in sorted(Path("encounters").glob("*.toml")) if one.stem not in NOT_ALONE):
        (then, old), (now, new) = forecast(Path("engine").absolute(), fight), forecast(ROOT / "engine", fight)
        ratios.append(then / now)
        shares = [f"{next(iter(one['wins'].values())) / one['fights']:.0%} of {one['fights']}" for one in (old, new)]
        print(f"{fight.stem}: {then:.1f} s, now {now:.1f} s, {ratios[-1]:.2f} × sooner; wins {', now '.join(shares)}")
    print(f"Geometric mean {statistics.geometric_mean(ratios):.2f}, from {min(ratios):.2f} to {max(ratios):.2f}")
