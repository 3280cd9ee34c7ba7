"""The GM's `set` command (T7). It reads values as an encounter file does, with the same spellings."""

import copy
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from msgspec import to_builtins
from msgspec.structs import asdict, replace

from affray.base import limits
from affray.base.errors import Refused
from affray.base.text import closest, fold, hint, in_brief, quote_value
from affray.base.units import with_unit
from affray.base.values import (
    Mistakes,
    Reader,
    canonical_key,
    is_nothing,
    looks_like_feet,
    one_of,
    read_table,
    whole_number,
)
from affray.commands.arrival_text import literal
from affray.commands.dungeon import calm
from affray.commands.rehearsal import TOO_MANY_LINES, lines_in, require_playable
from affray.commands.set_in_fight import SetInFight, change_text, read_typed, set_in_fight
from affray.declarations.combatants import effect_keys_of_a_combatant, mistakes_in
from affray.declarations.fighting_keys import made_whole
from affray.declarations.shared_keys import COMBATANT_KEYS
from affray.fight.awareness import alert
from affray.fight.order import bring_in, require_place
from affray.fight.places import position, put_near
from affray.fight.play import Fighter, Play
from affray.fight.state import STATES, STEPS, Pool
from affray.language.free_text import check_text, in_quotes
from affray.language.intent import Intent
from affray.language.name_text import read_name, read_names, whole_name
from affray.language.scope import Scope, scope_of
from affray.language.selectors import Selector
from affray.language.tokens import Tokens
from affray.ruleset.command import Command, names
from affray.ruleset.rule_set import RuleSet, rules_of

_FIGHT_KEYS = ("round", "turn", "step")
_KEYS_WITH_LONG_VALUES = ("damage", "heal", "status")
"""These keys hold dice or a condition. Their readers check every word, so no word is in doubt."""
_SIGNED = re.compile("[+−–-] ?[0-9]{1,9}")
_SHARED_KEYS: dict[str, Reader[Any]] = {**COMBATANT_KEYS, "state": one_of(*STATES)}


class SetValue(Intent, frozen=True):
    who: Selector
    path: tuple[str, ...]
    value: str
    how: str = ""
    """For a number with a sign, `=` if it is the new value, or `by` if it is a change, when the line says which."""

    def words(self) -> Iterable[object]:
        value = (
            self.value if self.value[0] in "{[" or re.fullmatch(r"[^\s:'\"]+", self.value) else in_quotes(self.value)
        )
        return self.who, ".".join(self.path), self.how, value


def _read_set(words: Tokens, scope: Scope) -> Intent:
    ahead = words.copy()
    # `set Turn Coat hp 3` has a key and a value after the name, and `set turn Coat` does not.
    has_a_name = whole_name(ahead, scope)
    has_a_key = ahead.peek() == "," or canonical_key(ahead.peek().partition(".")[0]) in _all_keys(scope.rules)
    if not (has_a_name and has_a_key) and (key := words.take(_FIGHT_KEYS)):
        if not whole_name(words.copy(), scope):
            words.keyword("=", "to")
        if key == "turn":
            return SetInFight(key, who=read_name(words, scope))
        return SetInFight(key, words.choice("a step", STEPS) if key == "step" else words.word("which round"))
    who = read_names(words, scope)
    key = words.take(one for one in _all_keys(scope.rules) if "_" in one) or words.word("which value to set")
    key, has_sign, glued = key.partition("=")
    words = words.with_text(f"{glued} {words.rest(unquote=False)}")
    first, *inner = key.lower().split(".")
    if not inner and canonical_key(first) not in _all_keys(scope.rules) and (pool := scope.pool_called(first)):
        first, inner = "pools", [pool]
    path, how = (canonical_key(first), *inner), has_sign or (words.keyword("=", "to") and "=") or ""
    if words.peek().lower() == "by" and _SIGNED.fullmatch(words.peek(1)):
        how = words.word("how")
    value = words.rest() if path == ("notes",) else read_value(words, scope, path[-1])
    if not value:
        raise words.refusal("Say the new value; `none` takes something away")
    if scope.rules.distances_in_feet and with_unit(size := value.lstrip("+-"), "ft", path[-1]) != size:
        value = f"{int(value) // 5:+}" if _SIGNED.fullmatch(value) else f"{value} ft"
    return SetValue(who, path, value, how.lower() if _SIGNED.fullmatch(value) else "")


def _set(play: Play[Any], intent: SetValue | SetInFight) -> None:
    if isinstance(intent, SetInFight):
        set_in_fight(play, intent)
        return
    path = list(intent.path)
    for fighter in intent.who.all(play):
        try:
            typed = intent.value if intent.how == "=" else _after_a_change(fighter, path, intent)
            if len(path) == 1 and path[0] in _SHARED_KEYS:
                set_shared(fighter, path[0], typed)
            elif path[0] in effect_keys_of_a_combatant(rules_of(play)):
                _set_for_effects(fighter, path, typed)
            else:
                _set_on_sheet(fighter, path, typed)
        except Mistakes as mistakes:
            raise Refused(str(mistakes)) from None


def _all_keys(rules: RuleSet[Any]) -> list[str]:
    return [*rules.keys, *_SHARED_KEYS, *effect_keys_of_a_combatant(rules)]


def read_value(words: Tokens, scope: Scope, key: str) -> str:
    """Take the rest of the line as one value. Refuse any word in it that looks like another instruction."""
    text = words.peek_rest()
    if words.take([":"]) is None and not text.startswith(("{", "[", '"')) and key not in _KEYS_WITH_LONG_VALUES:
        # The first word is the value itself, so for most keys it may look like dice or a square.
        later = text if key in ("name", "side") else text.partition(" ")[2]
        # A capital marks a word as part of a name, as in `Hidden One`.
        keywords = {*_SHARED_KEYS, *scope.rules.keys, "before", "after", "until", "rounds"} & set(later.split())
        keywords |= {"and", "&"} & set(text.split()[:1])
        is_known_side = key == "side" and fold(text) in map(fold, scope.sides)
        check_text(scope, later, f"the {key}", keywords=keywords, names=key == "side" and not is_known_side, whole=text)
    return words.rest()


def _after_a_change(fighter: Fighter[Any], path: list[str], intent: SetValue) -> str:
    """Return the value that is meant. `+5` adds to a number, unless the number is a modifier, which has a sign."""
    rules, typed = rules_of(fighter.play), intent.value
    if not _SIGNED.fullmatch(typed):
        return typed
    shared = {
        key: getattr(fighter.combatant, key) for key in ("speed", "attacks", "light", "darkvision", "size", "reach")
    }
    shared["pools"] = {one.name: one.left for one in fighter.combatant.pools}
    old = _value_at(shared | rules.write_sheet(fighter.sheet), path)
    if isinstance(old, bool) or not isinstance(old, int):
        if intent.how:
            raise Refused(
                f"{fighter.name}'s {'.'.join(path)} is not a number that can be added to; `set` gives it a value"
            )
        return typed
    change = int(re.sub("[−–]", "-", typed).replace(" ", ""))
    if path[0] == "pools":
        return str(min(old + change, next(one.most for one in fighter.combatant.pools if one.name == path[1])))
    if path[0] in rules.keys and path[0] not in rules.health_dice_keys and _can_be_negative(fighter, path):
        if intent.how:
            return str(old + change)
        if old and change > 0:
            doubt = f"{fighter.name}'s {'.'.join(path)} is {old}, so {quote_value(typed)} could replace it or add to it"
            scope_of(fighter.play).doubt(f"{doubt}; give {change} or {old + change}", typed, (typed, str(old + change)))
        return typed
    if path == ["speed"] and change % 5 == 0:
        scope_of(fighter.play).doubt(f"{quote_value(typed)} could be feet or squares; give the new speed", typed)
    return f"{max(old + change, 0)}{' squares' if path == ['speed'] else ''}"


def _can_be_negative(fighter: Fighter[Any], path: list[str]) -> bool:
    rules = rules_of(fighter.play)
    written = copy.deepcopy(rules.write_sheet(fighter.sheet))
    table: Any = _value_at(written, path[:-1])
    table[path[-1]] = -1
    try:
        read_table(written, rules.keys)
    except Mistakes:
        return False
    return True


def set_shared(fighter: Fighter[Any], key: str, typed: str) -> None:
    play, value = fighter.play, read_typed(key, _SHARED_KEYS[key], typed)
    if key == "name" and any(fold(one.name) == fold(value) and one.id != fighter.id for one in play.present()):
        raise Refused(f"Someone is already called {quote_value(value)}; choose another name")
    working = change_text(key, getattr(fighter.combatant, key), value)
    _warn_of_feet(fighter, [key], typed)
    if fighter.combatant.arrives and key == "hidden":
        fighter.update(arrives_hidden=value)
    elif fighter.combatant.arrives and key == "state" and value == "up":
        bring_in(fighter)
    elif key == "state":
        if fighter.combatant.arrives:
            fighter.update(arrives=0)
        fighter.become(value)
        if value == "up":
            rules_of(play).revive(fighter)
    else:
        fighter.update(**{key: value})
    if key == "side":
        alone = not any(one.is_ally_of(fighter) and one.id != fighter.id for one in play.everyone())
        remark = ", a side of their own" if alone else ""
        play.tell("T7", fighter, f" now fights for {value}{remark}", tone="note")
    else:
        play.tell("T7", "The GM changes ", fighter, working=working, tone="note", secret=True)


def _set_for_effects(fighter: Fighter[Any], path: list[str], typed: str) -> None:
    play, (key, *inner), one = fighter.play, path, fighter.combatant
    if key == "pools" and len(inner) == 1:
        _set_pool(fighter, inner[0], typed)
        return
    if inner:
        raise Refused(f"Set {quote_value(key)} as a whole")
    field = "specials" if key == "special" else key
    reader = effect_keys_of_a_combatant(rules_of(play))[key]
    value: Any = () if key == "special" and is_nothing(typed) else read_typed(key, reader, literal(typed))
    if key in ("aware", "calm"):
        _set_awareness(fighter, key, value)
    elif key != "arrives":
        _set_with_what_follows(fighter, field, value)
    elif value <= play.fight.round or fighter.id == play.fight.turn or not (one.arrives or one.state == "up"):
        raise Refused("Someone who is up or awaited, and does not have the turn, can be set to arrive in a later round")
    else:
        require_place(fighter)
        away = (replace(one, hidden=one.arrives_hidden) if one.arrives else one).awaited(value)
        fighter.update(
            **{name: getattr(away, name) for name in ("arrives", "arrives_hidden", "hidden", "state", "reason")}
        )
    if key in ("special", "items"):
        if lines_in(play.fight) > limits.LINES_IN_A_FIGHT:
            raise Refused(f"That is too much, since {TOO_MANY_LINES}")
        require_playable(play, fighter.combatant.effects, fighter)
    before, after = (in_brief(to_builtins(getattr(who, field))) for who in (one, fighter.combatant))
    play.tell("T7", "The GM changes ", fighter, working=f"{key} {before} → {after}", tone="note", secret=True)


def _set_with_what_follows(fighter: Fighter[Any], field: str, value: object) -> None:
    play, was = fighter.play, fighter.combatant
    now = made_whole(replace(was, **{field: value}, **({"attacks": 1} if field == "routine" else {})))
    if field == "attacks" and was.routine:
        raise Refused(f"{fighter.name}'s routine says how many attacks they make; set `routine`")
    if new := [said for _, said in set(mistakes_in(now, play.fight.rules)) - set(mistakes_in(was, play.fight.rules))]:
        raise Refused(min(new))
    fighter.update(**{key: one for key, one in asdict(now).items() if key == field or one != getattr(was, key)})
    if field == "size" and (at := position(fighter)):
        put_near(fighter, at)


def _set_pool(fighter: Fighter[Any], typed_name: str, typed: str) -> None:
    """It sets what is left, and raises the most to that if need be. A new name makes a new pool."""
    pools, left = {one.name: one for one in fighter.combatant.pools}, read_typed("pools", whole_number(0, 1000), typed)
    was = pools.get(typed_name) or Pool(typed_name, 0, 0)
    if typed_name not in pools and (near := closest(typed_name, pools)):
        scope_of(fighter.play).doubt(
            f"{fighter.name} has no such pool; did you mean `{near}`?", typed_name, (typed_name, near)
        )
    pools[typed_name] = replace(was, left=left, most=max(was.most, left))
    if len(pools) > limits.POOLS:
        raise Refused(f"A combatant is limited to {limits.POOLS} pools")
    fighter.update(pools=tuple(pools.values()))
    working = f"{typed_name} {was.left} → {left}"
    fighter.play.tell("T7", "The GM changes ", fighter, working=working, tone="note", secret=True)


def _set_awareness(fighter: Fighter[Any], key: str, value: bool) -> None:
    if key == "aware" and value:
        alert(fighter.play, [fighter])
    elif key == "aware" or value:
        calm(fighter.play, [fighter], stays_calm=key == "calm")
    else:
        fighter.update(calm=False)


def _set_on_sheet(fighter: Fighter[Any], path: list[str], typed: str) -> None:
    """Write the sheet out as a file would have it, change one key, and read it back."""
    rules = rules_of(fighter.play)
    if path[0] == "conditions":
        raise Refused("Conditions are given with `condition`, and ended with `clear`")
    if path[0] not in rules.keys:
        raise Refused(f"{quote_value(path[0])} is not a key of a combatant; {hint(path[0], _all_keys(rules))}")
    old_sheet = fighter.sheet
    before = rules.write_sheet(old_sheet)
    written = table = copy.deepcopy(before)
    for depth, key in enumerate(path):
        key = path[depth] = next((known for known in table if fold(known) == fold(key)), key)
        if depth == len(path) - 1:
            table[key] = literal(typed) if typed[0] in "{[" else typed
        elif isinstance(table.get(key), dict):
            table = table[key]
        else:
            raise Refused(
                f"{fighter.name} has no {quote_value(key)} with parts to set; set {quote_value(key)} as a whole"
            )
    rules.before_set(written, path)
    values = read_table(written, rules.keys)
    sheet = rules.read_sheet(values, fighter.combatant.hero)
    _warn_of_feet(fighter, path, typed)
    for warning in rules.unused(values):
        if warning not in rules.unused(read_table(before, rules.keys)):
            fighter.play.warn(f"{fighter.name}: {warning}")
    old = asdict(old_sheet)
    fighter.change(**{field: value for field, value in asdict(sheet).items() if value != old[field]})
    working = change_text(".".join(path), _value_at(before, path), _value_at(rules.write_sheet(sheet), path))
    fighter.play.tell("T7", "The GM changes ", fighter, working=working, tone="note", secret=True)
    rules.settle(fighter, old_sheet)


def _warn_of_feet(fighter: Fighter[Any], path: list[str], typed: str) -> None:
    if path == ["speed"] or path[1:][-1:] == ["range"]:
        for warning in looks_like_feet(path[-1], typed):
            fighter.play.warn(warning)


def _value_at(table: Any, path: list[str]) -> object:
    for key in path:
        table = table.get(key) if isinstance(table, dict) else None
    return table


def _paths(table: Mapping[str, Any], prefix: str = "") -> Iterator[str]:
    for key, value in table.items():
        yield prefix + key
        if isinstance(value, dict):
            yield from _paths(value, f"{prefix}{key}.")


def _settable(play: Play[Any]) -> list[str]:
    on_sheets = (
        path for fighter in play.with_visible_sheets() for path in _paths(rules_of(play).write_sheet(fighter.sheet))
    )
    return list(dict.fromkeys((*on_sheets, *_SHARED_KEYS, *effect_keys_of_a_combatant(rules_of(play)))))


COMMANDS = (
    Command(
        "set NAMES KEY VALUE",
        "Set any value, by its key in a file; also `set round N`, `set turn NAME`, `set step STEP`",
        _set,
        (lambda play: [*names(play), *_FIGHT_KEYS], _settable, ()),
        read=_read_set,
    ),
)
