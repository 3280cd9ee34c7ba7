"""`add`: more of a kind that is here, or someone new from a line of stats."""

import re
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from affray import limits
from affray.commands.arrival_text import Request, literal, of_kind, read_request
from affray.commands.command import Command
from affray.commands.words import Words
from affray.encounter.combatants import read_combatants
from affray.encounter.values import Mistakes, Wrong, canonical_key
from affray.errors import Refused
from affray.fight import grid
from affray.fight.events import Joined
from affray.fight.order import place_newcomers
from affray.fight.places import on_the_map, put_near
from affray.fight.play import Fighter, Play
from affray.fight.state import Combatant
from affray.text import fold, quoted


class Arrival(Struct, frozen=True):
    model: Combatant
    count: int
    numbered: bool


def _add(play: Play[Any], words: Words) -> None:
    typed = words.text()
    if not typed:
        raise words.refusal("Say whom to add")
    if typed.startswith("[{"):
        arrivals = [_new(play, table) for table in _tables(typed)]
    else:
        arrivals = [_requested(play, read_request(typed))]
    room = limits.COMBATANTS - len(play.fight.order)
    if sum(arrival.count for arrival in arrivals) > room:
        raise Refused(f"A fight holds at most {limits.COMBATANTS} combatants; there is room for {room} more")
    joined = [(_join(play, arrival), arrival.model.at) for arrival in arrivals for _ in range(arrival.count)]
    place_newcomers(play, [newcomer for newcomer, _ in joined])
    for newcomer, at in joined:
        if at and play.fight.map:
            put_near(newcomer, grid.point(at))


def _join(play: Play[Any], arrival: Arrival) -> Fighter[Any]:
    model, fight = arrival.model, play.fight
    used = {fold(one.name) for one in (*fight.combatants, *fight.arrivals)}
    name, here = model.name, {fold(one.name) for one in play.everyone()}
    if model.hero and not arrival.numbered:
        play.require(fold(name) not in here, f"{name} is in the fight already")
    if arrival.numbered or fold(name) in (used if name[-1].isdigit() else here):
        numbers = (re.fullmatch(rf"{re.escape(fold(model.kind))}([0-9]+)", one) for one in used)
        # The removed and the renamed count too, so that no number is used twice.
        highest = max((int(found[1]) for found in numbers if found), default=int(fold(model.kind) in used))
        name = f"{model.kind} {highest + 1}"
    play.emit(Joined(replace(model, name=name, at=None if fight.map else model.at)))
    newcomer = play.fighters[-1]
    play.tell(
        "T5",
        newcomer,
        " joins the fight" + ", off the map until they move or are placed" * bool(fight.map and not model.at),
    )
    return newcomer


def _requested(play: Play[Any], request: Request) -> Arrival:
    if request.stats is not None:
        count = {"count": request.count} if request.count else {}
        return _new(play, {"name": request.name, **request.stats, **count, **request.flags})
    fight = play.fight
    # As they arrived, under the names that they have now, and even if all have since been removed.
    known = [replace(then, name=now.name) for now, then in zip(fight.combatants, fight.arrivals, strict=True)]
    model = of_kind(request.name, known, "here to add more of", "put `new` before the name, or stats after it")
    if "at" in request.flags:
        on_the_map(play, request.flags["at"])
    auto = any(one.auto for one in fight.combatants if one.kind == model.kind)
    return Arrival(
        replace(model, **{"hidden": False, "auto": auto, **request.flags}), request.count or 1, numbered=True
    )


def _tables(typed: str) -> list[dict[str, Any]]:
    return [table if isinstance(table, dict) else {"name": table} for table in literal(typed)]


def _new(play: Play[Any], table: dict[str, Any]) -> Arrival:
    at = next((table.pop(key) for key in list(table) if canonical_key(key) == "at"), None)
    try:
        group = read_combatants(table, play.fight.rules, lambda said: play.tell("T7", said, tone="note", secret=True))
    except (Mistakes, Wrong) as mistakes:
        raise Refused(str(mistakes)) from None
    square = grid.square(on_the_map(play, str(at))) if at else None
    return Arrival(replace(group[0], at=square), len(group), numbered=len(group) > 1)


def _kinds(play: Play[Any]) -> list[str]:
    return [*dict.fromkeys(quoted(arrival.kind) for arrival in play.fight.arrivals), "new"]


ADD = Command(
    "add [new] NAME [xN] [at SQUARE] [together] [hidden] [from FILE | KEY=VALUE...]",
    "Bring in more of a kind, someone from a roster file, or someone new from a line of stats",
    _add,
    (
        _kinds,
        lambda play: ("x2", "x4", "at", "together", "hidden", "from", "hero=yes", *(f"{k}=" for k in play.rules.keys)),
    ),
    key="+",
    label="add",
    prompts="text",
    offered=lambda play: not play.fight.order,
)
