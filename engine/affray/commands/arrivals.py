"""`add`: more of a kind that is here, or someone new from a line of stats."""

import re
from typing import Any

import tomli
from msgspec import Struct
from msgspec.structs import replace

from affray import limits
from affray.commands.command import Command
from affray.commands.words import Words, quoted
from affray.encounter.combatants import read_combatants
from affray.encounter.values import Mistakes, Wrong, canonical_key
from affray.errors import Refused
from affray.fight import grid
from affray.fight.events import Joined
from affray.fight.order import place_newcomers
from affray.fight.places import on_the_map, put_near
from affray.fight.play import Fighter, Play
from affray.fight.state import Combatant, Fight
from affray.text import begins, fold, hint, listing, shown

_KEY = re.compile(r"(?:^|[ ,]+)([A-Za-z_.]+) ?= ?")
_HEAD = re.compile(
    r"(?P<name>.+?)(?: [x×] ?(?P<count>[0-9]{1,9}))?(?P<flags>(?: (?:at [a-z]{1,2}[0-9]{1,3}|together|hidden))*)",
    re.IGNORECASE,
)
_LATE_FLAGS = re.compile(r"(?: (?:at [a-z]{1,2}[0-9]{1,3}|together|hidden)){1,3}$", re.IGNORECASE)


class Arrival(Struct, frozen=True):
    model: Combatant
    count: int
    numbered: bool


def _add(play: Play[Any], words: Words) -> None:
    typed = words.text()
    if not typed:
        raise words.refusal("Say whom to add")
    arrivals = [_new(play, table) for table in _tables(typed)] if typed.startswith("[{") else [_described(play, typed)]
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
    newcomer = Fighter(play, len(fight.combatants))
    play.tell(
        "T5",
        newcomer,
        " joins the fight" + ", off the map until they move or are placed" * bool(fight.map and not model.at),
    )
    return newcomer


def _described(play: Play[Any], typed: str) -> Arrival:
    """`NAME [xN] [at SQUARE] [together] [hidden]`, and for someone new `KEY=VALUE...` or the word `new` first."""
    stats = _KEY.search(typed)
    if stats and (late := _LATE_FLAGS.search(typed)):
        typed = typed[: stats.start()] + late[0] + typed[stats.start() : late.start()]
        stats = _KEY.search(typed)
    is_new = typed.lower().startswith("new ")
    if not stats and not is_new:
        # `orc 3` and `3 orcs` both mean three more. One particular orc is named in quotes.
        typed = re.sub(r"^([0-9]+) ([^\d\"]+?)(?= at | together| hidden|$)", r"\2 x\1", typed)
        typed = re.sub(r"^([^\d\"]+?)(?<! x) ([0-9]+)(?= at | together| hidden|$)", r"\1 x\2", typed)
    head = _HEAD.fullmatch(typed[4 * is_new : stats.start() if stats else None])
    if head is None:
        raise Refused("Say a name before the stats, as in `add Ogre x2 hero=no`")
    count, flags = int(head["count"] or 1), head["flags"].lower().split()
    if count < 1:
        raise Refused("Add 1 or more")
    if stats or is_new:
        table = {"name": head["name"].strip('"“”'), **_stats(typed[stats.start() :] if stats else "")}
        arrival = _new(play, table | ({"count": min(count, limits.COMBATANTS)} if head["count"] else {}))
    else:
        model = _model(play.fight, head["name"])
        auto = any(one.auto for one in play.fight.combatants if one.kind == model.kind)
        arrival = Arrival(replace(model, hidden=False, auto=auto), count, numbered=True)
    changes: dict[str, Any] = {flag: True for flag in ("together", "hidden") if flag in flags}
    if "at" in flags:
        changes["at"] = grid.square(on_the_map(play, flags[flags.index("at") + 1]))
    return Arrival(replace(arrival.model, **changes), max(count, arrival.count), arrival.numbered)


def _stats(typed: str) -> dict[str, object]:
    """A value runs up to the next `KEY=` that is outside its own brackets and quotes."""
    outside, depth = "", 0
    for piece in re.findall(r'"[^"]*"|.', typed):
        depth += (piece in "{[") - (piece in "}]")
        outside += piece if depth == 0 and len(piece) == 1 else "·" * len(piece)
    keys = list(_KEY.finditer(outside))
    ends = [*(key.start() for key in keys[1:]), len(typed)][: len(keys)]
    values = {key[1]: typed[key.end() : end].strip() for key, end in zip(keys, ends, strict=True)}
    return {key: literal(value) for key, value in values.items()}


def literal(typed: str) -> Any:
    """A table, a list or quoted text as TOML reads it. Anything else is the text itself."""
    if not typed.startswith(("{", "[", '"')):
        return typed
    try:
        return tomli.loads(f"value = {typed}")["value"]
    except (ValueError, RecursionError):
        raise Refused(
            f'{shown(typed)} is not a table or a list as TOML writes one, such as {{ name = "Axe" }}'
        ) from None


def _tables(typed: str) -> list[dict[str, Any]]:
    return [table if isinstance(table, dict) else {"name": table} for table in literal(typed)]


def _new(play: Play[Any], table: dict[str, Any]) -> Arrival:
    at = next((table.pop(key) for key in list(table) if canonical_key(key) == "at"), None)
    try:
        group = read_combatants(table, play.fight.rules)
    except (Mistakes, Wrong) as mistakes:
        raise Refused(str(mistakes)) from None
    square = grid.square(on_the_map(play, str(at))) if at else None
    return Arrival(replace(group[0], at=square), len(group), numbered=len(group) > 1)


def _model(fight: Fight, typed: str) -> Combatant:
    """Whom to copy: a kind or one of its members, as they arrived, even if all have since been removed."""
    kinds = {arrival.kind: arrival for arrival in reversed(fight.arrivals)}
    members = {now.name: arrival for now, arrival in zip(fight.combatants, fight.arrivals, strict=True)}
    for name, arrival in (*kinds.items(), *members.items()):
        if fold(typed) in (fold(name), f"{fold(name)}s"):
            return arrival
    fits = [kind for kind in kinds if begins(kind, typed)]
    if len(fits) == 1:
        return kinds[fits[0]]
    if fits:
        raise Refused(f"{shown(typed)} fits several; say {listing(fits)}")
    known = f"{hint(typed, kinds).rstrip('?')}, or " if kinds else ""
    raise Refused(
        f"There is no {shown(typed)} here to add more of; {known}put `new` before the name, or stats after it"
    )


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
