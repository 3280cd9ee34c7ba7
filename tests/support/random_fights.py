"""Random fights under any rule set. Commands are made from each rule set's own completions."""

import json
import random
import tempfile
from pathlib import Path

from affray import Refused, Table, read_encounter
from affray.base.paths import bundled_encounters
from affray.replay.export import build_export, markdown
from affray.seats.local import LocalSeat
from affray.views.past import Viewpoint
from affray.views.viewer import Viewer
from tests.support.brawlers import random_keys
from tests.support.dungeons import exploring_line, random_dungeon, text_of
from tests.support.effects import CHECKS, with_random_effects
from tests.support.fights import write

ENCOUNTERS = {name: read_encounter(path) for name, path in bundled_encounters().items()}
DUNGEONS = {f"a dungeon in {rules}": rules for rules in CHECKS}
"""Each of these names stands for a random dungeon, which its seed decides."""
LOOSE_WORDS = ["1", "2", "3", "d8", "yes", "*", "none", "by the [door]", "-2", "for 1 round", "2d6", "dc 3", "need 2"]
WHOLE_LINES = [
    "map 9x6",
    "terrain b2 wall",
    "place {} c3",
    "seat guest sam {}",
    "unseat guest sam",
    "add new Imp",
    "roll 2d6",
    "try leap",
    "odds attack {}",
    "order {} after {}",
    "align {} sun 1",
    "give {} weapon",
    "force take {} weapon",
    "set {} hp 3",
    "force buy {} strength",
    "force train {} charisma",
    "transcend {} clubs",
    "force levelup {}",
    "force feat leap",
    "condition {} dazed -1 for 2 rounds",
    "force give {} ledger",
    "force take {} ledger",
    "force drop winged",
    "damage {} 2",
    "heal {} 1",
    "revive *",
    "reveal *",
    "hold",
    "rule ties attacker",
    "karma {} 2",
    "paragon {} 1",
    "renegade {} 1",
    "force drop weapon",
    "force sunder {}",
    "roll 2d6! fire + 4dF",
    "force initiative * each",
    "add new Imp after {}",
    "damage {} 1d4 rocks",
    "condition {} itchy damage 1 each turn for 2 rounds",
    "secret condition {} cursed skips turn for 1 round",
    "at round +1: damage all 1",
    "secret roll 1d6",
    "party: check",
    "remind hm",
    "gain {} 7 gold",
    "lose {} 2 gold",
    "force give {} 3 gold",
    "force drop gold",
    "split",
    "whisper {} psst",
    "{}: say hello",
    "warlock: special",
    "warlock: use",
    *("rule opportunity_attacks true",) * 3,
    *("force shove {}", "force grab {}", "escape", "force disengage", "rise", "land", "release", "react", "go"),
    *("push {} 3 from {}", "pull {} 2 to {}", "set {} size 2", "set {} flies yes", "condition {} blessed +1d4"),
    *("force ready attack when enemy comes", "force ready", "zone c2-e4 Flames for 2 rounds: damage target 1"),
    *("zone b2-f5 Wind: push target 2 from d3", "zone off", "brawler: use", "champion: use", "brawler: attack"),
]
"""Those that words taken at random would seldom make."""
DUNGEON_LINES = [
    *("kill foes", "force explore", "force explore", "alert {0}", "calm {0}", "set {0} aware no", "order {0} first"),
    *("reveal {1}", "lock {1}", "unlock {1}", "damage {1} 1", "terrain {1} door", "add new Imp at d4", "remove {0}"),
]


def random_line(seat, rng, rewriting=True):
    """Return a line for this one fight. tests/table/test_campaign.py goes from fight to fight."""
    line = _any_line(seat, rng, rewriting)
    return "next" if line.startswith(("then", "previous")) else line


def _any_line(seat, rng, rewriting):
    view = seat.view()
    if rng.random() < 0.12:
        return rng.choice(["undo", "undo", "redo", "back", "cancel", "dice typed", "dice auto", "dice heroes"])
    if rewriting and rng.random() < 0.05:
        parts = seat.parts(rng.randrange(view.log_length))
        lines = [line for part in parts for _, line in part.choices] + [part.prefix + "1" for part in parts]
        return rng.choice(["branch 1", *(f"{rng.choice(['', 'force '])}{line}" for line in lines)])
    if view.question and view.question.dice:
        return rng.choice(["roll", " ".join(["roll", *(str(rng.randint(1, sides)) for sides in view.question.dice)])])
    if view.question:
        forced = [f"force {word}" for word in seat.complete("force ").words]
        return rng.choice([option.answer for option in view.question.options] * 4 + forced)
    if view.combatants and rng.random() < 0.2 and all(one.state != "up" for one in view.combatants):
        return "revive *"
    if view.fog and rng.random() < 0.5:
        if view.exploring:
            return exploring_line(view, rng)
        if rng.random() < 0.3:
            return rng.choice(DUNGEON_LINES).format(f'"{rng.choice(view.present).name}"', rng.choice(view.rooms).name)
    if view.in_camp and rng.random() < 0.1:
        return "explore"
    if rng.random() < 0.08:
        one, other = (f'"{rng.choice(view.combatants).name}"' if view.combatants else "*" for _ in range(2))
        return rng.choice(WHOLE_LINES).format(one, other)
    if rng.random() < 0.5:
        return rng.choice(
            [one.verb for one in view.shortcuts if one.open and one.offered and not one.prompts] or ["force next"]
        )
    line = rng.choice(["", "", "force "])
    for _ in range(rng.randint(1, 4)):
        found = seat.complete(line)
        if line and found.words and not found.start:
            # A word was not understood, and this is the line that is offered instead.
            return found.words[0]
        words = found.words
        line += f"{rng.choice(words if words and (not line or rng.random() < 0.8) else LOOSE_WORDS)} "
    # Most words taken at random make no sense, so half of such lines are tried again.
    return line if seat.complete(line).reading or rng.random() < 0.5 else _any_line(seat, rng, rewriting)


def encounter_for(name, seed):
    """Half of the fights have random effects added to the bundled ones."""
    if seed % 2 and name in ENCOUNTERS:
        return ENCOUNTERS[name]
    text = text_of(_dungeon(DUNGEONS[name], seed)) if name in DUNGEONS else with_random_effects(name, seed)
    with tempfile.TemporaryDirectory() as folder:
        return read_encounter(write(text, Path(folder, "fight.toml")))


def _dungeon(rules, seed):
    """In half of them, everyone may push and react."""
    tables, rng = random_dungeon(rules, seed), random.Random(seed)
    if seed % 2 == 0:
        tables["combatant"] = [one | random_keys(rules, rng) for one in tables["combatant"]]
        tables["house_rules"] = {"opportunity_attacks": True}
    return tables


def random_fight(name, seed, length, save=None, rewriting=True):
    """Yields the table, its seat and the line, after each line that was played."""
    rng = random.Random(seed)
    with Table.start(encounter_for(name, seed), save=save, seed=seed) as table:
        seat = LocalSeat(table)
        yield table, seat, ""
        played = 0
        for _ in range(length):
            line, before = random_line(seat, rng, rewriting), seat.view()
            if not rewriting and (line.startswith(("amend", "force amend", "branch"))):
                continue
            try:
                table.do(line)
            except Refused:
                assert seat.view() == before, f"refusing {line!r} changed the fight"
            else:
                played += not line.startswith(("dice", "undo", "redo", "back", "cancel"))
                yield table, seat, line
        assert played >= length / 10, "too few lines were played for this fight to show anything"


def everything(table):
    seat = LocalSeat(table)
    view = seat.view()
    return table.state(), seat.log(0, view.log_length), view.question, view.undo, view.redo


def look_all_over(table):
    seat = LocalSeat(table)
    seat.advice([one.answer for one in seat.view().question.options[:3]] if seat.view().question else [])
    seat.source().timeline(Viewpoint())
    markdown(build_export(Viewer.named(seat.history, "spectator")))
    markdown(build_export(seat.viewer))
    json.dumps(table.state())
