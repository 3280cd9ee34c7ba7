"""C1: the living heroes of one fight, and putting them into another encounter."""

import contextlib
from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from affray.base import limits
from affray.base.errors import Refused
from affray.base.text import fold
from affray.battlefield import grid
from affray.battlefield.grid import Point
from affray.commands.dispatch import with_dispatcher
from affray.declarations.combatants import converted, read_combatants, takes
from affray.declarations.effects import read_definitions
from affray.effects.meaning import meaning_of
from affray.encounter.writer import combatant_table, definitions_for
from affray.fight.conditions import definition_named
from affray.fight.effect import Effect
from affray.fight.places import free_near, touching
from affray.fight.state import Combatant, Encounter, Fight
from affray.language.selectors import Selector
from affray.ruleset.registry import load_rules, read_only_play


class Party(Struct, frozen=True):
    rules: str
    heroes: tuple[Combatant, ...]
    definitions: tuple[Effect, ...] = ()
    """What the conditions that the heroes have, or can give, do."""
    dead: tuple[str, ...] = ()
    """The heroes who have died so far, whom a later file's copy must not bring back."""


def living_heroes(fight: Fight) -> dict[int, dict[str, Any]]:
    """Return, by id, each living hero as a file's table, without what belongs only to this fight."""
    rules, tables = load_rules(fight.rules), {}
    for hero in read_only_play(fight).fighters:
        if hero.id in fight.order and hero.is_hero and hero.state != "dead":
            sheet = rules.write_sheet(rules.sheet_for_next_fight(hero))
            lasting = tuple(one for one in hero.combatant.specials if not is_for_this_fight(one, fight))
            tables[hero.id] = {
                **combatant_table(replace(hero.combatant, specials=lasting), sheet, rules),
                "veteran": True,
            }
    return tables


def is_for_this_fight(special: Effect, fight: Fight) -> bool:
    """Return whether a hero's special names one of this fight's foes, and so could do nothing in another."""
    play = read_only_play(replace(fight, combatants=fight.arrivals, order=tuple(range(len(fight.arrivals)))))
    with_dispatcher(play)
    lines = meaning_of(special, play).lines
    for part in () if "summon" in lines.does else (part for line in lines.each for part in line.parts()):
        with contextlib.suppress(Refused):
            named = Selector((part,)).all(play, with_fallen=True) if part.by in ("name", "kind", "pattern") else ()
            if not all(one.is_hero or one.combatant.is_hazard for one in named):
                return True
    return False


def identities(fight: Fight, fight_id: str) -> dict[int, str]:
    """Return each hero's identity by id. It says where they first came in, so a namesake never shares it."""
    heroes = ((who, one) for who, one in enumerate(fight.combatants) if one.hero)
    return {who: one.identity or f"{fight_id}.{who}:{fight.arrivals[who].name}" for who, one in heroes}


def _first_name(identity: str) -> str:
    return identity.partition(":")[2]


def party_after(fight: Fight, fight_id: str, dead_before: Sequence[str] = ()) -> Party:
    known = identities(fight, fight_id)
    heroes = tuple(
        replace(read_combatants(table, fight.rules)[0], identity=known[who])
        for who, table in living_heroes(fight).items()
    )
    needed = definitions_for((fight.combatants[who] for who in known), fight.definitions)
    dead = [
        name
        for who in known
        if fight.combatants[who].state == "dead"
        for name in (_first_name(known[who]), fight.combatants[who].name)
    ]
    definitions = read_definitions(load_rules(fight.rules), needed)
    return Party(fight.rules, heroes, definitions, tuple(dict.fromkeys((*dead_before, *dead))))


def party_in(encounter: Encounter) -> Party:
    """Return the heroes of an encounter that has not been played."""
    heroes = tuple(replace(_arrived(one), at=None) for one in encounter.combatants if one.hero)
    needed = definitions_for(heroes, encounter.definitions)
    return Party(encounter.rules, heroes, read_definitions(load_rules(encounter.rules), needed))


def _arrived(hero: Combatant) -> Combatant:
    if not hero.arrives:
        return hero
    return replace(hero, arrives=0, state="up", reason="", hidden=hero.arrives_hidden, arrives_hidden=False)


def with_party(encounter: Encounter, party: Party) -> Encounter:
    """Put the party first, each hero in place of anyone of the same name, and on that one's square."""
    if not takes(encounter.rules, party.rules):
        raise Refused(f"{encounter.title} uses `{encounter.rules}`, and the party uses `{party.rules}`")
    others, heroes = {fold(one.name): one for one in encounter.combatants}, []
    for hero in (converted(one, party.rules, encounter.rules) for one in party.heroes):
        copies = [others.pop(fold(hero.name), None)]
        if (first := others.get(fold(_first_name(hero.identity)))) and first.hero:
            copies.append(others.pop(fold(_first_name(hero.identity))))
        heroes.append(replace(hero, at=next((one.at for one in copies if one and one.hero and one.at), None)))
    dead = set(map(fold, party.dead))
    everyone = (*heroes, *(one for name, one in others.items() if not (one.hero and name in dead)))
    if len(everyone) > limits.COMBATANTS:
        raise Refused(f"With the party, {encounter.title} has more than {limits.COMBATANTS} combatants")
    new = (one for one in party.definitions if definition_named(one.name, encounter.definitions) is None)
    joined = replace(encounter, combatants=everyone, definitions=(*encounter.definitions, *new))
    return with_heroes_placed(joined, len(heroes))


def with_heroes_placed(encounter: Encounter, newcomers: int = 0) -> Encounter:
    """Give a square to each hero who has none.

    With no `party_at`, only the first `newcomers` are placed, so a file can still leave a hero off the map.
    """
    if not encounter.map:
        return encounter
    everyone = list(encounter.combatants)
    taken = {at: one for one in everyone if one.at for at in grid.footprint(grid.point(one.at), one.size)}
    wanted, used = [grid.point(square) for square in encounter.party_at], set(taken)
    center = _where_the_party_starts(encounter.map, wanted, taken)
    for place, one in enumerate(everyone):
        is_due = one.hero and one.at is None and (encounter.party_at or place < newcomers)
        if is_due and center and (at := _free_square(encounter.map, center, wanted, used, one.size)):
            used.update(grid.footprint(at, one.size))
            everyone[place] = replace(one, at=grid.square(at))
    return replace(encounter, combatants=tuple(everyone))


def _where_the_party_starts(
    ground: grid.Map, wanted: Sequence[Point], taken: Mapping[Point, Combatant]
) -> Point | None:
    """With no `party_at`, they start by a hero, or far from the foes."""
    if centers := wanted or [at for at, one in taken.items() if one.hero]:
        return centers[0]
    floor = grid.free_squares(ground, ())
    return max(floor, key=lambda at: min((grid.distance(at, other) for other in taken), default=0), default=None)


def _free_square(ground: grid.Map, center: Point, wanted: Sequence[Point], used: set[Point], size: int) -> Point | None:
    """Return the next of `party_at` that has room, or else the nearest square that has."""
    blocked = touching(used, size)
    for at in wanted:
        if at not in blocked and grid.terrain(grid.for_size(ground, size), at) in grid.ON_FOOT:
            return at
    # A square behind a wall may be as near, but would part the hero from the rest.
    return max(free_near(ground, center, used, size), key=lambda at: grid.clear_line(ground, center, at), default=None)
