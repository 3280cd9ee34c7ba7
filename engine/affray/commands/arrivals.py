"""The `add` command, which brings in more of a kind that is in the fight, or someone new from a line of stats."""

from typing import Any

from msgspec import Struct
from msgspec.json import encode
from msgspec.structs import replace

from affray.base import limits
from affray.base.errors import NothingToDo, Refused
from affray.base.text import quoted
from affray.base.values import BadValue, Mistakes, canonical_key
from affray.battlefield import grid
from affray.commands.arrival_text import Add, literal, of_kind
from affray.commands.joining import get_ready, join, roll_count
from affray.commands.rehearsal import TOO_MANY_LINES, lines_in, require_playable
from affray.declarations.combatants import read_combatants
from affray.declarations.effects import read_definitions
from affray.dice.formula import bounds
from affray.dice.notation import read_notation
from affray.fight.conditions import define, definition_named
from affray.fight.order import place_newcomers, require_place
from affray.fight.places import on_the_map, position, put_near
from affray.fight.play import Fighter, Play
from affray.fight.sides import side_to_join
from affray.fight.state import Combatant, as_they_start
from affray.ruleset.command import Command
from affray.ruleset.rule_set import rules_of

DEFINES = "defines"
"""In a list of tables after `add`, the key of the definitions of conditions that the newcomers' specials give."""


class Arrival(Struct, frozen=True):
    """Some copies of one combatant, about to join the fight."""

    model: Combatant
    count: int
    numbered: bool
    count_dice: str = ""
    """If this is given, `count` is 1 until it is rolled."""


def _add(play: Play[Any], request: Add) -> None:
    if request.file is not None:
        raise Refused("An effect cannot read a file; put them in the encounter with `arrives`, or give their stats")
    if request.tables:
        tables = [one if isinstance(one, dict) else {"name": one} for one in literal(request.tables)]
        _define(play, [table[DEFINES] for table in tables if DEFINES in table])
        arrivals = [_arrival_from_table(play, table | request.flags) for table in tables if DEFINES not in table]
    else:
        arrivals = [_requested(play, request)]
    if play.context.effect and (summoner := play.context.effect.bearer) and position(summoner):
        at = summoner.combatant.at
        arrivals = [one if one.model.at else replace(one, model=replace(one.model, at=at)) for one in arrivals]
    if _are_foes_on_auto(play) and "auto" not in map(canonical_key, request.stats or ()):
        arrivals = [one if one.model.hero else replace(one, model=replace(one.model, auto=True)) for one in arrivals]
    beside = _beside(play, request)
    _require_room(play, arrivals)
    joined = [(newcomer, arrival.model.at) for arrival in arrivals for newcomer in _bring_in(play, arrival)]
    if request.stats is not None or request.tables:
        for newcomer in {one.combatant.kind: one for one, _ in joined}.values():
            require_playable(play, newcomer.combatant.effects, newcomer)
    place_newcomers(play, [newcomer for newcomer, _ in joined], beside)
    for newcomer, at in joined:
        if at and play.fight.map:
            put_near(newcomer, grid.point(at))


def _are_foes_on_auto(play: Play[Any]) -> bool:
    """Once the app answers for everyone but the heroes, it does so for those who come later too."""
    foes = [one.combatant for one in play.present() if not (one.is_hero or one.combatant.is_hazard)]
    return bool(foes) and all(one.auto for one in foes)


def _bring_in(play: Play[Any], arrival: Arrival) -> list[Fighter[Any]]:
    arrival = replace(arrival, model=_as_aware_as_fits(play, arrival.model))
    room, first = _room(play), join(play, arrival.model, arrival.numbered)
    count = roll_count(first, arrival.count_dice, room) if arrival.count_dice else arrival.count
    said = " joins the party" if play.fight.in_camp else " joins the fight"
    if first.combatant.aware is False:
        said = " is added, unaware"
    if play.fight.map and not arrival.model.at:
        said += ", off the map until they move or are placed"
    group = [first, *(join(play, arrival.model, arrival.numbered) for _ in range(count - 1))]
    for newcomer in group:
        play.tell("T5", newcomer, said)
        get_ready(newcomer)
    return group


def _as_aware_as_fits(play: Play[Any], model: Combatant) -> Combatant:
    """M5: a foe who is put on the map while the party explores is unaware. One who joins a fight is aware."""
    if not play.fight.field.fog or model.hero:
        return replace(model, aware=None)
    is_unaware = (play.fight.exploring and model.at) or model.calm
    return as_they_start(model, play.fight.party_side) if is_unaware else model


def _room(play: Play[Any]) -> int:
    room = limits.COMBATANTS - len(play.fight.present)
    if not play.in_effect:
        return room
    # The removed stay in the save, so an effect that adds and removes must not do so without end.
    return min(room, max(2 * limits.COMBATANTS - len(play.fight.combatants), 0))


def _most(arrival: Arrival) -> int:
    return bounds(read_notation(arrival.count_dice).term)[1] if arrival.count_dice else arrival.count


def _require_room(play: Play[Any], arrivals: list[Arrival]) -> None:
    room = _room(play)
    if sum(map(_most, arrivals)) > room:
        refusal = NothingToDo if play.mode == "rehearsal" else Refused
        raise refusal(f"A fight holds at most {limits.COMBATANTS} combatants; there is room for {room} more")
    lines = sum(_most(one) * max(len(effect.lines), 1) for one in arrivals for effect in one.model.effects)
    if lines and lines + lines_in(play.fight) > limits.LINES_IN_A_FIGHT:
        raise Refused(f"That is too many, since {TOO_MANY_LINES}")
    if play.in_effect and sum(_most(one) * len(encode(one.model)) for one in arrivals) > limits.BYTES_IN_AN_ACTION:
        raise Refused("That is more than an effect may add at once; add fewer")


def _define(play: Play[Any], tables: list[Any]) -> None:
    """Add the definitions that came with newcomers from a file. The fight's own definitions stay as they are."""
    try:
        definitions = [one for table in tables for one in read_definitions(rules_of(play), table)]
    except (Mistakes, BadValue) as mistakes:
        raise Refused(str(mistakes)) from None
    for definition in definitions:
        if definition_named(definition.name, play.fight.definitions) is None:
            define(play, definition)


def _beside(play: Play[Any], request: Add) -> tuple[int, bool] | None:
    """Return the id of the newcomers' neighbor in the order, and whether they go after that neighbor."""
    order = play.fight.order
    if request.neighbor:
        return require_place(request.neighbor.one(play)), request.where == "after"
    if not (request.where and order):
        return None
    return (order[0], False) if request.where == "first" else (order[-1], True)


def _requested(play: Play[Any], request: Add) -> Arrival:
    if request.stats is not None:
        return _someone_new(play, request, request.values)
    fight = play.fight
    # A combatant is found by their current name, even after removal, and is copied as they were on arrival.
    both = zip(fight.combatants, fight.arrivals, strict=True)
    known = [replace(then, name=now.name, arrives=0, state="up", reason="") for now, then in both if not then.is_hazard]
    model = of_kind(
        request.name, known, "here to add more of", "put `new` before the name, or stats such as `hero=no` after it"
    )
    if "at" in request.flags:
        on_the_map(play, request.flags["at"])
    auto = any(one.auto for one in fight.combatants if one.kind == model.kind)
    flags = {"hidden": False, "aware": None, "calm": False, "auto": auto, **request.flags}
    count = flags.pop("count", 1)
    if isinstance(count, str):
        return Arrival(replace(model, **flags), 1, numbered=True, count_dice=count)
    return Arrival(replace(model, **flags), count, numbered=True)


def _someone_new(play: Play[Any], request: Add, stats: dict[str, Any]) -> Arrival:
    summoner = play.context.effect and play.context.effect.bearer
    # What a hero's curse or fall lets loose is no friend of theirs.
    if (
        summoner
        and not (summoner.is_hero and play.context.asking.is_set_off)
        and not {"side", "hero"} & set(map(canonical_key, stats))
    ):
        stats = {**stats, "side": summoner.combatant.side}
    return _arrival_from_table(play, {"name": request.name, **stats, **request.flags})


def _arrival_from_table(play: Play[Any], table: dict[str, Any]) -> Arrival:
    at = next((table.pop(key) for key in list(table) if canonical_key(key) == "at"), None)
    try:
        group = read_combatants(table, play.fight.rules, play.warn)
    except (Mistakes, BadValue) as mistakes:
        raise Refused(str(mistakes)) from None
    if "side" not in map(canonical_key, table):
        _warn_of_a_new_side(play, group[0])
    square = grid.square(on_the_map(play, str(at))) if at else None
    dice = group[0].count_dice
    return Arrival(replace(group[0], at=square), len(group), len(group) > 1 or bool(dice), dice)


def _warn_of_a_new_side(play: Play[Any], newcomer: Combatant) -> None:
    """In a fight whose sides have names of their own, the default side would be at war with all of them."""
    if side := side_to_join([one.combatant for one in play.present()], newcomer.hero):
        play.warn(
            f"{newcomer.kind} is on the new side `{newcomer.side}`, and so is an enemy of `{side}`; "
            f"`side {quoted(newcomer.side)} {quoted(side)}` makes them allies"
        )


def _kinds(play: Play[Any]) -> list[str]:
    return [*dict.fromkeys(quoted(arrival.kind) for arrival in play.fight.arrivals if not arrival.is_hazard), "new"]


ADD = Command(
    "add [new] NAME [xN] [at SQUARE] [together] [hidden] [PLACE] [from FILE | KEY=VALUE...]",
    "Bring in more of a kind, someone from a roster file, or someone new; PLACE is as in `order`",
    _add,
    (
        _kinds,
        lambda play: (
            "x2",
            "x4",
            "x1d4",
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
    read=Add.read,
    does="summon",
)
