"""T4: the GM ends the fight, and the log sums it up."""

from collections import Counter
from typing import Any

from affray.commands.command import Command
from affray.commands.words import Words
from affray.errors import Refused
from affray.fight.events import Ended
from affray.fight.play import Fighter, Play


def _end(play: Play[Any], words: Words) -> None:
    words.finish()
    if play.fight.ended:
        raise Refused("The fight has ended already; `force next` takes it up again")
    play.emit(Ended(True))
    play.tell("T4", f"The fight ends in round {play.fight.round}", tone="round")
    for fighter in play.everyone():
        if fighter.combatant.hero:
            _sum_up(fighter)
    fates = Counter((one.combatant.side, _fate(one)) for one in play.everyone() if not one.combatant.hero)
    for side in dict.fromkeys(side for side, _ in fates):
        tally = ", ".join(f"{count} {fate}" for (whose, fate), count in fates.items() if whose == side)
        # It counts the hidden too.
        play.tell("T4", side.capitalize(), result=tally, secret=True)


def _fate(fighter: Fighter[Any]) -> str:
    return "unconscious" if fighter.state == "down" else fighter.combatant.reason or fighter.state


def _sum_up(hero: Fighter[Any]) -> None:
    rules, fight = hero.play.rules, hero.play.fight
    now, then = (rules.draw_sheet(one.sheet, fight.house_rules) for one in (hero, fight.arrivals[hero.id]))

    def has_changed(key: str) -> bool:
        # A number that was first rolled as they joined is no change.
        rolled = then.fields.get(key) is None and isinstance(now.fields[key], int)
        return now.fields[key] != then.fields.get(key) and not rolled

    changed = ", ".join(key for key in now.fields if key in rules.keys and has_changed(key))
    facts = (f"health {now.health} of {now.max_health}", now.summary, changed and f"changed: {changed}")
    working = "" if hero.state == "dead" else "; ".join(filter(None, facts))
    hero.play.tell("T4", hero, f" is {'out, ' * bool(hero.combatant.reason)}{_fate(hero)}", working=working)


def _is_decided(play: Play[Any]) -> bool:
    fight = play.fight
    return not fight.ended and len(fight.sides_up()) < 2 <= len({one.side for one in fight.combatants})


END = Command("end", "End the fight, and sum it up", _end, key="E", label="end the fight", offered=_is_decided)
