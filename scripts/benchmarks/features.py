"""Each feature through the Python API, the app, a page and the command, in a small fight and two large ones.

`$SEED` picks the fights and their rule sets, so that a new seed gives input that nothing was tuned to.
"""

import contextlib
import os
import random
import shutil
import subprocess
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.random_fights import options_in, rules_of, sheet, staged_fight

from affray import Refused, Table, read_encounter
from affray.battlefield import grid
from tests.support.dungeons import random_dungeon, text_of
from tests.support.fights import AFFRAY, affray, write
from tests.support.hosts import ConnectedSeat, serve
from tests.support.terminal import Terminal
from tests.support.web import PageWire, invite

ACTIONS = 150
LINES = (
    *("next", "attack", "move", "use", "autopilot", "odds force attack {foe}", "move to {foe}", "foes: roll d6"),
    *("damage all 1", "condition all poisoned for 2 rounds", "add {foe} x5", "zone b2-f6 Smoke blocks sight"),
    *(
        "terrain b2-f6 difficult",
        "hide {foe}",
        "set {foe} speed 3",
        "rest",
        "say Hello",
        "force amend {early} drop",
        "undo",
    ),
    *("branches", "end", "camp"),
)
PLAYERS_LINES = ("attack", "move", "use", "say Hello", "next")
KEYS = {
    **{"next turn": "n", "attack": "a", "move": "m", "special": "S", "autopilot": "z", "damage": "-", "condition": "s"},
    **{"add": "+", "help": "?", "search": "/", "paint": "#", "overview": "<", "players' view": "@", "undo": "u"},
    **{"amend": "C", "branches": "B", "replay": "R", "recap": "P", "export": "\x05", "next fight": "N", "table": "T"},
    **{"camp": "K", "end": "E", "hero": "M"},
}
COMMANDS = (
    *("check {file}", "odds {save} roll 3d6", "show {save} --json", "show {save} --as spectator"),
    *("run {save} --script -", "export {save}", "export {save} --recap", "export {save} --format html"),
    *("export {save} --format csv", "export {save} --format replay", "recover {save}"),
    "simulate {file} --fights 2 --jobs 1",
)
Times = dict[str, float]


def battle(seed: int) -> str:
    """A hundred on a map of 40 by 30, each with a special, a reaction or a pool."""
    chance, rules = random.Random(seed), rules_of(seed)
    rows = ["".join(chance.choices(".~^#", (30, 2, 1, 1), k=40)) for _ in range(30)]
    free = [grid.square((x, y)) for x in range(14, 26) for y in range(30) if rows[y][x] == "."]
    options, text = list(options_in(rules).values()), f'rules = "{rules}"\nmap = """\n' + "\n".join(rows) + '\n"""\n'
    for number, at in enumerate(sorted(chance.sample(free, 100), key=grid.point)):
        who = f'name = "Hero {number}"\nhero = true\nveteran = true' if number < 50 else f'name = "Foe {number - 49}"'
        stats = sheet(rules, chance.randrange(3), shoots=chance.random() < 0.3)
        text += f'[[combatant]]\n{who}\nat = "{at}"\n{stats}\n{chance.choice(options)}\n'
    return text


def played(text: str, name: str, actions: int) -> tuple[Path, Path]:
    """Return the encounter, and a save that stands at a hero's turn in a fight."""
    file, save = write(text, f"{name}.toml"), Path(f"{name}.jsonl")
    with Table.start(read_encounter(file), save=save, seed=1) as table:
        table.do("auto all")
        while True:
            state = table.state()
            up = {one["name"]: one for one in state["combatants"] if one["state"] == "up"}
            has_foes = any(not one["hero"] and one["aware"] and not one["hidden"] for one in up.values())
            if state["actions"] >= actions and has_foes and up.get(state["turn"], {}).get("hero"):
                return file, save
            if not any(one["hero"] for one in up.values()) or state["actions"] % 20 == 19:
                with contextlib.suppress(Refused):
                    table.do("revive party")
            table.do("march" if state["exploring"] else "autopilot" if has_foes else "force explore")


def timed(do: Callable[[], object]) -> float:
    began = time.perf_counter()
    do()
    return time.perf_counter() - began


def through_the_api(file: Path, save: Path) -> Times:
    times = {"read an encounter": timed(lambda: Table.start(read_encounter(file)))}
    times["read a save"] = timed(lambda: Table.read(save))
    state = Table.read(save).state()
    foe = next(one["name"] for one in state["combatants"] if not one["hero"] and one["state"] == "up" and one["aware"])
    for line in LINES:
        table = Table.read(save)
        with contextlib.suppress(Refused):
            times[line] = timed(partial(table.do, line.format(foe=foe, early=max(1, state["actions"] - 20))))
    return times | {"state": timed(table.state), "a player's state": timed(partial(table.state, player=state["turn"]))}


def through_the_app(file: Path, save: Path) -> Times:
    """The time to the last byte that a key paints, in an app that has just opened."""
    times = {}
    for name, key in KEYS.items():
        with Terminal("run", shutil.copy(save, "copy.jsonl")) as terminal:
            while b"help" not in terminal.received:
                terminal.received += terminal.read_raw(1)
            while terminal.read_raw(0.2):
                pass
            began = time.perf_counter()
            terminal.send(key)
            terminal.read_raw(0.2 if key == "@" else 10)
            times[name] = time.perf_counter() - began
            while terminal.read_raw(0.05):
                times[name] = time.perf_counter() - began
    return times


def through_a_page(file: Path, save: Path) -> Times:
    hero = Table.read(save).state()["turn"]
    serve(None, save=shutil.copy(save, "a.jsonl"), web=0)
    try:
        link = invite("sam", f'"{hero}"')
        times = {"join": timed(lambda: PageWire(link).view)}
        with ConnectedSeat() as gm, PageWire(link) as page:
            for line in PLAYERS_LINES:
                times[line] = timed(partial(page.call, "send", line, page.view["number"]))
                if question := page.view.get("question"):
                    answers = [one["answer"] for one in question.get("options", ())][:10]
                    times[f"the odds of {line}"] = timed(partial(page.call, "advice", answers))
                    gm.do("cancel")
            for call in (("log", 0, 100), ("handbook",), ("complete", "attack "), ("retelling", True, False)):
                times[call[0]] = timed(partial(page.call, *call))
        return times
    finally:
        affray("serve", "--stop")


def through_the_command(file: Path, save: Path) -> Times:
    def run(line: str) -> float:
        words = [word.format(file=file, save=save) for word in line.replace("roll ", "roll\t").split(" ")]
        return timed(partial(subprocess.run, [*AFFRAY, *words], input=b"", capture_output=True, check=True))

    return {line: run(line) for line in COMMANDS}


def main() -> None:
    seed = int(os.environ.get("SEED", "1"))
    dungeon = random_dungeon(rules_of(seed + 1), seed, 12, 12, foes=200, lights=8) | {"door": []}
    fights = {
        "small": played(staged_fight(seed + 2), "small", 0),
        f"battle ({rules_of(seed)})": played(battle(seed), "battle", ACTIONS),
        f"dungeon ({dungeon['rules']})": played(text_of(dungeon), "dungeon", ACTIONS),
    }
    for through in (through_the_api, through_the_app, through_a_page, through_the_command):
        columns = [through(*one) for one in fights.values()]
        print(f"{through.__name__.replace('_', ' ') + ', ms':40}", *(f"{name:>18}" for name in fights))
        for name in sorted({*columns[0], *columns[1]}, key=lambda name: -max(one.get(name, 0) for one in columns)):
            print(f"  {name:38}", *(f"{1000 * one[name]:18.0f}" if name in one else f"{'':18}" for one in columns))
