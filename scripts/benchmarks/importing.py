"""Importing monsters, and using a bestiary of thousands.

MONSTERS names a JSON list of monsters to use, such as 5e-database's. Without it, an invented monster is copied.
"""

import json
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.screen import BARE, keys, start

from affray.base.paths import own_bestiary
from tests.importers.test_monsters import FORMATS

RUNS = 3
SEARCH = [*"+dragon", *["\x7f"] * 6, *"cr 2 beast"]


def seconds(*arguments: object) -> float:
    began = time.perf_counter()
    subprocess.run([sys.executable, "-m", "affray", *map(str, arguments)], capture_output=True, check=True)
    return time.perf_counter() - began


def copied(monsters: list[dict[str, object]], times: int) -> Path:
    path = Path(f"{len(monsters) * times}.json")
    copies = [one | {"name": f"{one['name']}{f' v{n}' * bool(n)}"} for n in range(times) for one in monsters]
    path.write_text(json.dumps(copies))
    return path


def main() -> None:
    invented = [FORMATS["5e-database"][0] | {"name": f"Heron no{n}"} for n in range(334)]
    monsters = json.loads(Path(os.environ["MONSTERS"]).read_bytes()) if "MONSTERS" in os.environ else invented
    few, many = copied(monsters, 1), copied(monsters, 10)
    runs = [(start(**BARE)[0], seconds("import", few), seconds("import", many)) for _ in range(RUNS)]
    bare, one, ten = map(statistics.median, zip(*runs, strict=True))
    print(f"{len(monsters)} monsters: {one:.2f} s, {one / bare:.1f}x a bare start. Ten times as many: {ten / one:.1f}x")
    foe = f'name = "{monsters[0]["name"]}"\nfrom = "my-bestiary"'
    Path("fight.toml").write_text(f'rules = "5e"\n[[combatant]]\n{foe}\n[[combatant]]\nname = "Asha"\nhero = true\n')
    for path in (copied(monsters[:10], 1), many):
        own_bestiary("5e").unlink(missing_ok=True)
        kept = seconds("import", path, "--keep")
        opening = statistics.median(start("run", "fight.toml", "--dice", "auto")[0] for _ in range(2 * RUNS))
        first, *rest = keys(SEARCH, "run", "fight.toml", "--dice", "auto")[0]
        print(
            f"A bestiary of {path.stem}: kept in {kept:.1f} s. A fight opens in {opening / bare:.2f}x a bare start. "
            f"+ takes {1000 * first:.0f} ms, and a key in its search {1000 * statistics.median(rest):.0f} ms, or "
            f"{1000 * max(rest):.0f} at most"
        )
