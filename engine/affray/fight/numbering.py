"""Numbers each kind in the order that the players meet it, so that no name tells how many are still hidden."""

from collections.abc import Sequence
from typing import Any

from affray.fight.events import Renumbered
from affray.fight.play import Play
from affray.fight.state import number_of


def renumber(play: Play[Any], met: Sequence[int] = ()) -> None:
    """Give each newly seen combatant the name that the players know. A hidden one who had it takes a name left free.

    Those who are `met` at one moment are numbered in the file's order, whatever names they have been left with.
    """
    if not ((play.fight.seen_as or met) and play.context.renumbers and play.narrating):
        return
    everyone, names = play.fight.combatants, dict[int, str]()
    aliases = {who: everyone[who].name for who in met if number_of(everyone[who].name, everyone[who].kind)}
    aliases |= {who: alias for who, _, alias in play.fight.seen_as}
    for kind in dict.fromkeys(everyone[who].kind for who in aliases):
        known_as = {who: alias for who, alias in aliases.items() if everyone[who].kind == kind}
        # Those who are seen together keep their order, and so their names if no lower number is hidden.
        seen = sorted(known_as, key=lambda who: who if met else number_of(everyone[who].name, kind))
        wanted = sorted(known_as.values(), key=lambda name: number_of(name, kind))
        displaced = [who for who, one in enumerate(everyone) if one.name in wanted and who not in seen]
        free = [everyone[who].name for who in seen if everyone[who].name not in wanted]
        names |= dict(zip((*seen, *displaced), (*wanted, *free), strict=False))
    changed = {who: name for who, name in names.items() if name != everyone[who].name}
    if changed or play.fight.seen_as:
        play.emit(Renumbered(tuple(changed)))
    for who, name in changed.items():
        play.fighters[who].update(name=name)
    if changed:
        news = ", ".join(f"{everyone[who].name} is now {name}" for who, name in changed.items())
        play.tell("T7", f"Renumbered in the order that the players meet them: {news}", tone="note", secret=True)
