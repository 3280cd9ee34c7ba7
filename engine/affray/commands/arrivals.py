"""The `add` command, which brings in more of a kind that is in the fight, or someone new from a line of stats."""

import re
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from affray.base import limits
from affray.base.errors import Refused
from affray.base.text import fold, quoted
from affray.base.values import BadValue, Mistakes, canonical_key
from affray.commands.arrival_text import COUNT_WORDS, Request, of_kind, read_request
from affray.encounter.combatants import combatant_keys, read_combatants
from affray.fight import grid
from affray.fight.events import Joined
from affray.fight.order import place_newcomers
from affray.fight.places import on_the_map, put_near
from affray.fight.play import Fighter, Play
from affray.fight.state import Combatant
from affray.ruleset.command import Command
from affray.ruleset.leftovers import point_out
from affray.ruleset.rule_set import rules_of
from affray.ruleset.words import Words

_KEYWORDS = ("before", "after", "first", "last", "from", "near", "beside", "ally", "with", "party", "foes")
_COMMON_STATS = "hp|health|ac|armou?r|dmg|damage|atk|attack|cr|hd|str|dex|con|int|wis|cha"
"""People type these stats under any rule set."""


class Arrival(Struct, frozen=True):
    """Some copies of one combatant, about to join the fight."""

    model: Combatant
    count: int
    numbered: bool


def _add(play: Play[Any], words: Words) -> None:
    typed = words.text()
    if not typed:
        raise words.refusal("Say whom to add")
    request = read_request(typed, play)
    if request.tables is None:
        arrivals = [_requested(play, request)]
    else:
        arrivals = [_arrival_from_table(play, table | request.flags) for table in request.tables]
    beside = _beside(play, request.place)
    room = limits.COMBATANTS - len(play.fight.order)
    if sum(arrival.count for arrival in arrivals) > room:
        raise Refused(f"A fight holds at most {limits.COMBATANTS} combatants; there is room for {room} more")
    joined = [(_join(play, arrival), arrival.model.at) for arrival in arrivals for _ in range(arrival.count)]
    place_newcomers(play, [newcomer for newcomer, _ in joined], beside)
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
        # Combatants who were removed or renamed count too, so that no number is used twice.
        highest = max((int(found[1]) for found in numbers if found), default=1 if fold(model.kind) in used else 0)
        name = f"{model.kind} {highest + 1}"
    play.emit(Joined(replace(model, name=name, at=None if fight.map else model.at)))
    newcomer = play.fighters[-1]
    said = " joins the fight"
    if fight.map and not model.at:
        said += ", off the map until they move or are placed"
    play.tell("T5", newcomer, said)
    return newcomer


def _beside(play: Play[Any], place: str) -> tuple[int, bool] | None:
    """Return the id of the newcomers' neighbor in the order, and whether they go after that neighbor."""
    words, order = Words(place), play.fight.order
    if not (words and order):
        return None
    where = words.word("where")
    if where in ("first", "last"):
        return (order[0], False) if where == "first" else (order[-1], True)
    return words.only_fighter(play).id, where == "after"


def _requested(play: Play[Any], request: Request) -> Arrival:
    if request.stats is not None:
        return _someone_new(play, request, request.stats)
    fight = play.fight
    # A combatant is found by their current name, even after removal, and is copied as they were on arrival.
    known = [replace(then, name=now.name) for now, then in zip(fight.combatants, fight.arrivals, strict=True)]
    model = of_kind(request.name, known, "here to add more of", "put `new` before the name, or stats after it")
    if "at" in request.flags:
        on_the_map(play, request.flags["at"])
    auto = any(one.auto for one in fight.combatants if one.kind == model.kind)
    flags = {"hidden": False, "auto": auto, **request.flags}
    count = flags.pop("count", 1)
    return Arrival(replace(model, **flags), count, numbered=True)


def _someone_new(play: Play[Any], request: Request, stats: dict[str, Any]) -> Arrival:
    keywords = {*combatant_keys(rules_of(play)), *_KEYWORDS}
    for what, text in request.free_text.items():
        # A capital letter marks a word as part of a name, as in `Hidden One`.
        in_lower_case = keywords & set(re.findall(r"[\w.]+", text))
        if what == "the name":
            point_out(play, text, what, keywords=in_lower_case, phrases=_suspect_phrases(play), names=False)
        else:
            point_out(play, text, what, keywords=in_lower_case)
    for key in map(canonical_key, stats):
        if key in ("name", *request.flags):
            play.warn(f"`{key}` is given twice, and only one is used")
    if any(fold(one.kind) == fold(request.name) for one in play.fight.arrivals):
        play.warn(
            f"This {request.name} is someone new, with only the stats given here. "
            f"`add {quoted(request.name)}` with no stats copies those in the fight, and `set` then changes the copy"
        )
    return _arrival_from_table(play, {"name": request.name, **stats, **request.flags})


def _suspect_phrases(play: Play[Any]) -> dict[str, str]:
    """Return patterns for the parts of a new name that look like a stat, a count or a list, each with its advice."""
    # A stat never starts the name, so `Guard 2` and `Level 3 Mage` are only names.
    stats = "|".join((*map(re.escape, combatant_keys(rules_of(play))), _COMMON_STATS))
    return {
        r"(?<=[ (])init(?:iative)?:? ?[+-]?[0-9]+": "Give a place as `first`, `last`, `before NAME` or `after NAME`",
        rf"(?<=[ (])(?:(?:{stats}):? ?[0-9]+|[0-9]+ ?(?:{stats}))\b": "Give a stat as `KEY=VALUE`",
        rf"\( ?x?[0-9]+x? ?\)|^(?-i:{'|'.join(COUNT_WORDS)}|several|some|a few|a couple)(?= )": "Give a count as `x3`",
        r"(?:[,;]| and| &) (?!the |of |.* of )[^\W\d]+": "Give each kind an `add` of its own",
    }


def _arrival_from_table(play: Play[Any], table: dict[str, Any]) -> Arrival:
    at = next((table.pop(key) for key in list(table) if canonical_key(key) == "at"), None)
    try:
        group = read_combatants(table, play.fight.rules, play.warn)
    except (Mistakes, BadValue) as mistakes:
        raise Refused(str(mistakes)) from None
    square = grid.square(on_the_map(play, str(at))) if at else None
    return Arrival(replace(group[0], at=square), len(group), numbered=len(group) > 1)


def _kinds(play: Play[Any]) -> list[str]:
    return [*dict.fromkeys(quoted(arrival.kind) for arrival in play.fight.arrivals), "new"]


ADD = Command(
    "add [new] NAME [xN] [at SQUARE] [together] [hidden] [PLACE] [from FILE | KEY=VALUE...]",
    "Bring in more of a kind, someone from a roster file, or someone new; PLACE is as in `order`",
    _add,
    (
        _kinds,
        lambda play: (
            "x2",
            "x4",
            "at",
            "together",
            "hidden",
            "after",
            "before",
            "from",
            "hero=yes",
            *(f"{k}=" for k in rules_of(play).keys),
        ),
    ),
    key="+",
    label="add",
    prompts="text",
    offered=lambda play: not play.fight.order,
)
