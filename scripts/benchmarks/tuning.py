"""`affray tune` on each bundled fight, for each difficulty. A forecast with another seed checks its first choice."""

import json
import subprocess
import sys
import time
from pathlib import Path

from affray.base.paths import bundled_encounters
from affray.forecast.grades import VERDICTS, read_goal

AFFRAY = [sys.executable, "-m", "affray"]


def tuned(name: str, verdict: str) -> str:
    began = time.perf_counter()
    done = subprocess.run([*AFFRAY, "tune", name, "--to", verdict, "--seed", "1"], capture_output=True, text=True)
    seconds = f"{time.perf_counter() - began:.1f} s"
    if done.returncode:
        return f"{seconds}, none found"
    Path("tuned.toml").write_text(done.stdout)
    check = [*AFFRAY, "simulate", "tuned.toml", "--fights", "300", "--seed", "2", "--json"]
    share, goal = json.loads(subprocess.check_output(check))["wins"]["party"] / 300, read_goal(verdict)
    return f"{seconds}, wins {share:.0%}{'' if goal.low <= share < goal.high else ', outside the goal'}"


def main() -> None:
    for name in bundled_encounters():
        for verdict in VERDICTS:
            print(f"{name}, {verdict}: {tuned(name, verdict)}", flush=True)
