"""Reads one `[[combatant]]` table into the combatants that it describes."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from msgspec.structs import replace

from affray.base import limits
from affray.base.text import clean, count_of
from affray.base.units import with_unit
from affray.base.values import (
    KeyPath,
    Mistakes,
    Reader,
    canonical_key,
    list_of,
    looks_like_feet,
    read_table,
    square,
    text,
    whole_number,
    word,
    written_as,
    yes_or_no,
)
from affray.base.values import name as read_name
from affray.declarations.effects import items_reader, specials_reader
from affray.declarations.fighting_keys import FIGHTING_KEYS, made_whole, mistakes_of
from affray.declarations.rolled_values import Unrolled, or_dice
from affray.declarations.shared_keys import COMBATANT_KEYS, squares_or_feet
from affray.fight.effect import Effect, Item
from affray.fight.state import Combatant, Fight
from affray.fight.temperament import read_temperament
from affray.language.condition_text import read_starting_condition
from affray.ruleset.common import house_rules_of
from affray.ruleset.readers import lower_names
from affray.ruleset.registry import load_rules, read_only_play, working_rule_sets
from affray.ruleset.rule_set import RuleSet

read_count = or_dice(whole_number(1, limits.COMBATANTS), limits.COMBATANTS)
_KEYS = {**COMBATANT_KEYS, "count": read_count, "at": list_of(square), "veteran": yes_or_no}
_TAKEN_AS_GIVEN = ("hidden", "notes", "conditions", "speed", "flies", "together", "auto")
_COUNTERPARTS = {"hp": "health", "health": "hp", "max_hp": "max_health", "max_health": "max_hp"}
_COUNTERPARTS |= {"strength": "str", "str": "strength", "charisma": "cha", "cha": "charisma"}
KEYS_OF_THE_FILE = ("title", "rules", "include", "map", "house_rules", "event", "then", "party_at", "fog", "dark")


@cache
def combatant_keys(rules: RuleSet[Any]) -> dict[str, Reader[Any]]:
    condition = written_as(text)(lambda raw: read_starting_condition(raw, rules.roll_kinds, rules.modifier_words))
    keys = {**rules.keys, **_KEYS, **effect_keys_of_a_combatant(rules), "conditions": list_of(condition)}
    if "items" in rules.keys:
        keys["items"] = written_as(rules.keys["items"], items_reader(rules))(lambda raw: _split_items(rules, raw))
    return keys | {key: or_dice(keys[key]) for key in rules.health_dice_keys}


def reference_keys(rules: RuleSet[Any]) -> dict[str, Reader[Any]]:
    """Return the keys by which a file's combatant is taken from another. A rule set keeps its own of these names."""
    keys: dict[str, Reader[Any]] = {"from": text, "like": read_name}
    return {key: reader for key, reader in keys.items() if key not in rules.keys}


@cache
def effect_keys_of_a_combatant(rules: RuleSet[Any]) -> dict[str, Reader[Any]]:
    """Return the keys that effects add. A rule set that has a key of the same name keeps its own."""
    keys: dict[str, Reader[Any]] = {
        "attacks": whole_number(1, limits.ATTACKS),
        "immune": lower_names,
        "temperament": read_temperament,
        "arrives": whole_number(1, 1_000_000),
        "special": specials_reader(rules),
        "items": items_reader(rules),
        "aware": yes_or_no,
        "calm": yes_or_no,
        "light": squares_or_feet,
        "darkvision": squares_or_feet,
        **FIGHTING_KEYS,
    }
    return {key: reader for key, reader in keys.items() if key not in rules.keys}


def _split_items(rules: RuleSet[Any], raw: object) -> tuple[Any, tuple[Item, ...]]:
    """In a rule set with `items` of its own, return those, and then the items that have a special or a light."""
    listed = raw if isinstance(raw, list) else [raw]
    special = [one for one in listed if isinstance(one, dict) and {"special", "light"} & set(map(canonical_key, one))]
    plain = [one for one in listed if one not in special] if special else raw
    return rules.keys["items"](plain), items_reader(rules)(special)


def is_a_combatant(table: dict[str, Any], rules: RuleSet[Any]) -> bool:
    """Return whether a misplaced table looks like a combatant: it has only their keys, and not just a name."""
    keys = set(map(canonical_key, table))
    return keys != {"name"} and keys <= {*combatant_keys(rules), *reference_keys(rules)}


def read_combatants(
    table: dict[str, Any], rules_name: str, warn: Callable[[str], object] = lambda _: None
) -> list[Combatant]:
    rules = load_rules(rules_name)
    table = with_unit(table, "ft") if rules.distances_in_feet else table
    written = {canonical_key(key): key for key in table}
    found: list[tuple[KeyPath, str]] = []
    if "name" not in written:
        found.append(((), 'this combatant has no name; add `name = "..."`'))
    try:
        values = read_table(
            table,
            combatant_keys(rules),
            lambda key: _explain_unknown_key(key, table.get(written.get(key, key)), rules_name),
        )
    except Mistakes as mistakes:
        found += mistakes.found
    if found:
        raise Mistakes(found)

    count, unrolled = values.get("count", 1), _unrolled(values, rules, written)
    is_numbered = count != 1
    if isinstance(count, Unrolled):
        count, values["at"] = 1, values.get("at", ())[:1] or (None,)
    squares = values.get("at", (None,) * count)
    if len(squares) != count:
        given = count_of(len(squares), "square")
        message = f"`at` has {given} for a count of {count}; give a list with one square each"
        raise Mistakes([((written["at"],), message)])
    values.setdefault("speed", rules.usual_speed)
    name, hero = values["name"], values.get("hero", False)
    own = {key: value for key, value in values.items() if key in rules.keys}
    shared = {key: values[key] for key in effect_keys_of_a_combatant(rules) if key in values}
    if "items" in own:
        own["items"], shared["items"] = own["items"]
    arrives, specials = shared.pop("arrives", 0), shared.pop("special", ())
    sheet = rules.read_sheet(own, hero)
    # Affray wrote a veteran's ranges, so they are known to be in squares.
    distances = [one for one in _distances(table) if one[0] == "speed" or not values.get("veteran")]
    for warning in (*rules.unused(own), *(said for pair in distances for said in looks_like_feet(*pair))):
        warn(f"{name}: {warning}")
    group = [
        Combatant(
            name=f"{name} {number}" if is_numbered else name,
            side=values.get("side", "party" if hero else "foes"),
            sheet=sheet,
            kind=name if is_numbered else re.sub(" [0-9]+$", "", name),
            hero=hero,
            at=at,
            specials=specials,
            **{key: values[key] for key in _TAKEN_AS_GIVEN if key in values},
            **shared,
            **unrolled,
        )
        for number, at in enumerate(squares, 1)
    ]
    if "routine" in shared and shared.get("attacks", len(shared["routine"])) != len(shared["routine"]):
        raise Mistakes([((written["attacks"],), "the `routine` says how many attacks they make; leave `attacks` out")])
    group = list(map(made_whole, group))
    if found := [
        ((written.get(str(path[0]), path[0]), *path[1:]), said) for path, said in mistakes_in(group[0], rules_name)
    ]:
        raise Mistakes(found)
    return [one.awaited(arrives) for one in group] if arrives else group


def mistakes_in(one: Combatant, rules_name: str) -> list[tuple[KeyPath, str]]:
    if not (
        one.routine or one.other_routines or one.aloft or any(effect.cost or effect.only_with for effect in one.effects)
    ):
        return []
    rules = load_rules(rules_name)
    house_rules = {key: rule.default for key, rule in house_rules_of(rules).items()}
    return list(mistakes_of(read_only_play(Fight(rules_name, (one,), (one,), (0,), house_rules)).fighters[0], rules))


def _unrolled(values: dict[str, Any], rules: RuleSet[Any], written: dict[str, str]) -> dict[str, Any]:
    """Return the combatant's fields for the dice among the values. Health gets its average in place of its dice."""
    fields: dict[str, Any] = {}
    if isinstance(count := values.get("count"), Unrolled):
        fields |= {"count_dice": count.dice, "count_at": values.get("at", ())[1:]}
    given = [key for key in rules.health_dice_keys if key in values]
    for key in given:
        if isinstance(health := values[key], Unrolled):
            if other := next((one for one in given if one != key), None):
                raise Mistakes([((written[other],), f"the roll for `{key}` also sets `{other}`; leave one out")])
            values |= dict.fromkeys(rules.health_dice_keys, health.average)
            fields["health_dice"] = health.dice
    return fields


def _distances(table: dict[str, Any], key: str = "speed") -> Iterator[tuple[str, object]]:
    """Yield the combatant's `speed`, and the `range` in each nested table."""
    for written, value in table.items():
        if isinstance(value, dict):
            yield from _distances(value, "range")
        elif isinstance(value, list) and canonical_key(written) == "special":
            yield from (found for one in value if isinstance(one, dict) for found in _distances(one, "range"))
        elif canonical_key(written) == key:
            yield key, value


def _explain_unknown_key(key: str, value: object, rules_name: str) -> str | None:
    if key == "initiative" and word(value) not in ("rules", "listed"):
        return (
            "a combatant has no `initiative`; for a fixed order, list the combatants in it and put "
            '`initiative = "listed"` below a `[house_rules]` line'
        )
    if isinstance(value, dict) and is_a_combatant(value, load_rules(rules_name)):
        return f'each combatant starts with `[[combatant]]`, and has `name = "{clean(key)[:40]}"` below it'
    if key in ("from", "like"):
        return f"`{key}` is a key only in a file; in a fight, type `add NAME from FILE`"
    if key in ("form", "source", "base", "template", "extends", "copy") and key not in load_rules(rules_name).keys:
        return f"`{key}` is not a key; did you mean `from`, which names a file, or `like`, which names a combatant?"
    if key == "event":
        return "an event belongs to the whole file; start it with `[[event]]`"
    if key in ("multiattack", "multi_attack", "extra_attack"):
        return (
            f"`{key}` is not a key; write how many attacks they make, as in `attacks = 2`, or list them in a `routine`"
        )
    if key.removesuffix("s") in ("regeneration", "regen", "spell", "ability", "abilitie", "action", "breath"):
        return f"`{key}` is not a key; write it below `[[combatant.special]]`, with a `name` and a `do`"
    if key in ("do", "when", "resist", "area", "recharge"):
        return f"`{key}` belongs to a special; put `[[combatant.special]]` and its `name` above it"
    if key in KEYS_OF_THE_FILE:
        return f"`{key}` belongs to the whole file; move it above the first [[combatant]]"
    if key in house_rules_of(load_rules(rules_name)):
        return f"`{key}` is a house rule; move it below a `[house_rules]` line"
    for other, rules in working_rule_sets().items():
        if key in rules.keys:
            ours = _COUNTERPARTS.get(key)
            fix = f"did you mean `{ours}`?" if ours in load_rules(rules_name).keys else "remove it, or change `rules`"
            return f"`{key}` belongs to `{other}`, and this file uses `{rules_name}`; {fix}"
    return None


def converted(one: Combatant, theirs: str, ours: str) -> Combatant:
    """Return someone of a rule set that ours `also_takes`, as ours has them."""
    if theirs == ours:
        return one
    source, rules = load_rules(theirs), load_rules(ours)
    written = {key: value for key, value in source.write_sheet(one.sheet).items() if value is not None}
    sheet = rules.read_sheet(read_table(written, rules.keys), one.hero)

    def with_our_area(effect: Effect) -> Effect:
        return replace(effect, area=effect.area and replace(effect.area, is_true=rules.has_true_areas))

    speed = rules.usual_speed if one.speed == source.usual_speed else one.speed
    items = tuple(replace(item, special=item.special and with_our_area(item.special)) for item in one.items)
    return replace(one, sheet=sheet, speed=speed, items=items, specials=tuple(map(with_our_area, one.specials)))


def takes(ours: str, theirs: str) -> bool:
    return ours == theirs or theirs in load_rules(ours).also_takes
