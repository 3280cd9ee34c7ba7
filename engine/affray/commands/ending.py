"""The `end` command, which ends the fight and sums it up in the log (T4)."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from affray.base.errors import NothingToDo
from affray.base.text import in_brief
from affray.effects.reinforcements import is_contested
from affray.fight import conditions
from affray.fight.events import Ended
from affray.fight.play import Fighter, Play
from affray.language.intent import Intent
from affray.ruleset.command import Command
from affray.ruleset.rule_set import rules_of


def _end(play: Play[Any], _: Intent) -> None:
    if play.fight.ended:
        raise NothingToDo("The fight has ended already; `force next` takes it up again")
    end_fight(play)


def end_fight(play: Play[Any]) -> None:
    play.emit(Ended(True))
    news = "The crawl ends" if play.fight.exploring else f"The fight ends in round {play.fight.round}"
    play.tell("T4", news, tone="round")
    conditions.end_all_timed(play)
    for fighter in play.everyone():
        if fighter.combatant.hero:
            _sum_up(fighter)
    fates = Counter((one.combatant.side, _fate(one)) for one in play.everyone() if not one.combatant.hero)
    for side in dict.fromkeys(side for side, _ in fates):
        tally = ", ".join(f"{count} {fate}" for (whose, fate), count in fates.items() if whose == side)
        # The line is secret because it counts hidden combatants too.
        play.tell("T4", side.capitalize(), result=tally, secret=True)


def _fate(fighter: Fighter[Any]) -> str:
    return "unconscious" if fighter.state == "down" else fighter.combatant.reason or fighter.state


def _sum_up(hero: Fighter[Any]) -> None:
    rules, fight = rules_of(hero.play), hero.play.fight
    now, then = (rules.draw_sheet(one.sheet, fight.house_rules) for one in (hero, fight.arrivals[hero.id]))

    changes: dict[tuple[str, object, object], str] = {}
    for key in now.fields:
        old, new = then.fields.get(key), now.fields[key]
        # A number that was first rolled on arrival is not a change. Health is reported separately, below.
        is_rolled = old is None and isinstance(new, int)
        if key in rules.keys and key not in ("hp", "health") and not is_rolled:
            for label, was, is_now in _changes(key, old, new):
                # A sheet may show the same figure under two keys.
                said = f"{label[0].upper()}{label[1:]} {was} → {is_now}"
                changes.setdefault((label.partition(" ")[2] or label, was, is_now), said)
    facts = (f"health {now.health} of {now.max_health}", now.summary, ", ".join(changes.values()))
    working = "" if hero.state == "dead" else "; ".join(filter(None, facts))
    fate = f"out, {_fate(hero)}" if hero.combatant.reason else _fate(hero)
    hero.play.tell("T4", hero, f" is {fate}", working=working)


def _changes(label: str, old: object, new: object) -> Iterator[tuple[str, str, str]]:
    """Yield each difference as a label, the old value and the new. A named item is labeled by name: `Mail pierce`."""
    if isinstance(old, dict) and isinstance(new, dict) and old.get("name") == new.get("name"):
        for key in old | new:
            yield from _changes(f"{new.get('name', label)} {key}", old.get(key), new.get(key))
    elif old != new:
        yield label.replace("_", " "), in_brief(old), in_brief(new)


def is_decided(play: Play[Any]) -> bool:
    fight = play.fight
    had_two_sides = len({one.side for one in fight.combatants if not one.is_hazard}) >= 2
    return not (fight.ended or fight.exploring) and had_two_sides and not is_contested(play)


END = Command(
    "end", "End the fight, and sum it up", _end, key="E", label="end the fight", offered=is_decided, read=Intent.read
)
