"""Reads a special, an item, the definition of a condition, or an event. `commands.rehearsal` checks their lines."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, Literal, TypeVar, cast, get_args

from affray.base import limits, values
from affray.base.text import clean, fold, hint, join_words, quote_value
from affray.base.units import with_unit
from affray.base.values import BadValue, KeyPath, Mistakes, Reader, one_of, read_table, whole_number, written_as
from affray.battlefield.areas import Area, Shape
from affray.battlefield.grid import SQUARE_PATTERN
from affray.declarations import special_keys
from affray.declarations.fighting_keys import FIGHTING_KEYS
from affray.declarations.shared_keys import COMBATANT_KEYS, squares_or_feet
from affray.fight.effect import MOMENTS, Effect, EffectStep, Forbidden, Item, Modifier
from affray.fight.items import count_and_noun
from affray.language.condition_text import modifiers_text, read_condition, read_speed
from affray.ruleset.rule_set import RuleSet

T = TypeVar("T")
HAS_NO_TARGET = 'this event has no target; say whom it affects, as in `targets = "party"`'
Kind = Literal["special", "condition", "event"]

_MOST_RANGE = 1000
_SET_OFF = ("turn start", "turn end", "hit", "hurt", "falls")
_RECTANGLE = re.compile(f"{SQUARE_PATTERN}(?: ?- ?{SQUARE_PATTERN})?", re.IGNORECASE)
_EVENT_TIMES = {
    "round": "(?:at |in |on )?(?:the )?(?:start of )?round (?P<round>[0-9]{1,6})",
    "every round": "(?:every|each) round",
    "trigger": "trigger(?:ed)?",
    "enter": "(?:(?P<watched>.+?) )?enters? (?P<squares>.+)",
    "half fall": "half (?:of )?(?P<watched>.+) falls?",
    "falls": "(?P<watched>.+) (?:falls?|dies?)",
    "opens": f"(?:(?:the )?door (?:at )?)?(?P<squares>{SQUARE_PATTERN}) (?:opens|is opened)",
}
_EVENT_FORMS = (
    "`round N`, `every round`, `NAMES falls`, `half of NAMES fall`, `enter PLACE`, `SQUARE opens` or `trigger`"
)
_HALF = ("half", "half damage")
_OTHER_WORDS = {"dies": "falls", "death": "falls", "damaged": "hurt", "on hit": "hit"}
_OTHER_WORDS |= {"start of turn": "turn start", "end of turn": "turn end", "fall": "falls", "hits": "hit"}
_OTHER_WORDS |= {"bloodied": "half", "half health": "half", "passive": "always", "aura": "always"}
_OTHER_WORDS |= {"after each turn": "after a turn", "legendary": "after a turn", "would be harmed": "would be hurt"}
_MORE_OF_A_COMBATANT = ("count", "at", "attacks", "immune", "arrives", "temperament", "items", "aware", "darkvision")
_OTHER_KEYS = {"save": "resist", "check": "resist", "target": "targets", "trigger": "when", "otherwise": "else"}
_OTHER_KEYS |= {"concentration": "sustained", "duration": "lasts", "costs": "cost", "modifier": "modifiers"}


def _one_of_the_times(*times: str) -> Reader[str]:
    read = one_of(*times)
    schema = {**values.schema_of(read), "default": times[0]}
    return values.with_schema(schema, lambda raw: read(_OTHER_WORDS.get(values.word(raw), raw)))


@written_as(values.text)
def _event_time(raw: object) -> dict[str, Any]:
    for when, form in _EVENT_TIMES.items():
        if found := re.fullmatch(form, clean(values.text(raw)).replace("–", "-"), re.IGNORECASE):
            given = {key: text for key, text in found.groupdict().items() if text}
            if "round" in given:
                return {"when": when, "round": whole_number(1, 1_000_000)(given["round"])}
            if _RECTANGLE.fullmatch(place := given.get("squares", "")):
                given["squares"] = place.lower().replace(" ", "")
            return {"when": when, **given}
    raise BadValue(f"is {quote_value(raw)}; write {_EVENT_FORMS}")


@written_as(values.list_of(values.text))
def _lines(raw: object) -> tuple[str, ...]:
    lines = tuple(line for line in values.text(raw).split("\n") if line)
    if len(lines) > limits.EFFECT_LINES:
        raise BadValue(f"is over the limit of {limits.EFFECT_LINES} lines; leave some out")
    return tuple(_line(line.removeprefix(":").strip()) for line in lines)


@written_as(values.text)
def _line(raw: object) -> str:
    line = clean(values.text(raw))
    if len(line) > limits.EFFECT_LINE_LENGTH:
        raise BadValue(f"has a line over the limit of {limits.EFFECT_LINE_LENGTH} characters; shorten it")
    return line


@written_as(values.list_of(values.text))
def _names(raw: object) -> str:
    return _line(", ".join(values.list_of(_line)(raw)))


@written_as(values.text)
def read_check(raw: object) -> str:
    """Stat blocks write `DC 13 Dex`, where the command has the stat first."""
    text = re.sub("^check ", "", _line(raw), flags=re.IGNORECASE)
    return re.sub("^(dc [0-9]+) (.+)", r"\2 \1", text, flags=re.IGNORECASE)


def _area(is_true: bool) -> Reader[Area]:
    shapes = [one for one in get_args(Shape) if is_true or one != "cube"]

    @written_as(values.text)
    def read(raw: object) -> Area:
        shape, _, size = values.word(raw).partition(" ")
        if shape not in shapes or not size:
            forms = join_words(f"`{one} N`" for one in shapes)
            raise BadValue(f"is {quote_value(raw)}; write {forms}, as in `burst 2`")
        size, _, width = size.partition(" by ") if shape == "line" else (size, "", "")
        length = values.distance(0 if shape == "burst" else 1, limits.AREA_SIZE)(size)
        return Area(cast(Shape, shape), length, is_true, values.distance(1, limits.SIZE)(width or 1))

    return read


@written_as(whole_number(1, 6))
def _recharge(raw: object) -> int:
    """Stat blocks write it as `5-6` or `5+`."""
    return whole_number(1, 6)(re.sub(r"(?<=[0-9]) ?(?:\+|- ?6)$", "", values.word(raw)))


def effect_keys(kind: Kind, rules: RuleSet[Any]) -> dict[str, Reader[Any]]:
    @written_as(rules.keys.get("weapon", rules.read_effect_weapon))
    def weapon(raw: object) -> object:
        if rules.read_effect_weapon(raw) is None:
            raise BadValue("must be a weapon; leave it out for an effect that is no attack")
        return raw

    keys: dict[str, Reader[Any]] = {
        "do": _lines,
        "else": _lines,
        "finally": _lines,
        "targets": _names,
        "weapon": weapon,
        "resist": read_check,
    }
    keys["secret"] = keys["magical"] = values.yes_or_no
    if kind != "event":
        keys |= {"area": _area(rules.has_true_areas), "range": values.distance(0, _MOST_RANGE)}
    if kind != "condition":
        keys |= {"name": values.name, "uses": whole_number(1, 1000)}
    if kind == "event":
        return keys | {"when": _event_time}
    modifiers = written_as(values.list_of(values.text))(partial(_modifiers, rules))
    if kind == "special":
        keys |= {"when": _one_of_the_times("use", *_SET_OFF, "half", *MOMENTS, "turn starts nearby", "always")}
        keys["recharge"] = _recharge
        keys |= {"step": one_of(*get_args(EffectStep)), "used": whole_number(0, 1000), "modifiers": modifiers}
        return keys | special_keys.FILTER_KEYS | special_keys.SPECIAL_KEYS
    return keys | {
        "when": _one_of_the_times(*_SET_OFF),
        "ends": read_check,
        "worsens": values.name,
        "skips_turn": values.yes_or_no,
        "forbids": values.list_of(one_of(*get_args(Forbidden))),
        "modifiers": modifiers,
        "speed": written_as(whole_number(-100, 100), values.text)(lambda raw: read_speed(raw)),
        "duration": written_as(values.text)(partial(_duration, rules)),
        **{key: special_keys.FILTER_KEYS[key] for key in ("kinds", "stopped_by")},
    }


def _modifiers(rules: RuleSet[Any], raw: object) -> tuple[Modifier, ...]:
    text = " ".join(f"{one:+}" if isinstance(one, int) else _line(one) for one in values.list_of(lambda one: one)(raw))
    written = read_condition(f"x {text}", rules.roll_kinds, rules.modifier_words)
    if written.condition.name != "x" or written.rounds or written.whose_turn:
        raise BadValue(f'is {quote_value(text)}; write signed numbers with their kinds of roll, such as "-2 attack"')
    if not rules.rolls_dice_modifiers and any(one.dice for one in written.condition.modifiers):
        raise BadValue("has dice, which these rules take as no modifier; give a number")
    return written.condition.modifiers


def _duration(rules: RuleSet[Any], raw: object) -> str:
    text = f"for {raw} rounds" if isinstance(raw, int) else _line(raw)
    written = read_condition(f"x {text}", rules.roll_kinds)
    if not special_keys.is_only_a_duration(written):
        raise BadValue(f'is {quote_value(text)}; write "for 3 rounds" or "until end of their turn"')
    return text


def read_effect(kind: Kind, rules: RuleSet[Any], raw: object, name: str = "") -> Effect:
    """`name` is the name of a condition, or of the item that a special belongs to."""
    keys, raw = effect_keys(kind, rules), with_unit(raw, "ft") if rules.distances_in_feet else raw
    given = read_table(raw, keys, partial(_explain_unknown_key, kind, rules))
    given.setdefault("name", name)
    if kind == "event":
        given |= given.pop("when", {"when": ""})
        if given["when"] != "every round":
            given.setdefault("uses", 1)
    given.setdefault("when", "use" if kind == "special" else "turn start")
    given["otherwise"] = tuple(
        "damage target half" if line.lower() in _HALF else line for line in given.pop("else", ())
    )
    if (reach := _range_of_its_weapon(rules, given)) > 1:
        given.setdefault("range", reach)
    if speed := given.pop("speed", None):
        given["modifiers"] = (*given.get("modifiers", ()), speed)
    effect = Effect(**special_keys.as_fields(given))
    if mistakes := _mistakes(kind, effect, given, "advantage" in rules.modifier_words):
        raise Mistakes(mistakes)
    return effect


def _range_of_its_weapon(rules: RuleSet[Any], given: Mapping[str, Any]) -> int:
    """Return the range of the weapon, for a special that is aimed at one target or at a burst's center."""
    area = given.get("area")
    is_aimed = given["when"] == "use" or (given["when"] in MOMENTS and not area)
    if "weapon" not in given or not is_aimed or "targets" in given or (area and area.shape != "burst"):
        return 1
    weapon = rules.read_effect_weapon(given["weapon"])
    return min(getattr(weapon, "furthest", getattr(weapon, "range", 1)), _MOST_RANGE)


def _explain_unknown_key(kind: Kind, rules: RuleSet[Any], key: str) -> str | None:
    keys = effect_keys(kind, rules)
    if key in ("damage", "heal"):
        return f'`{key}` is a command; write it in a line, as in `do = ["{key} target 2"]`'
    if kind == "event" and key == "at":
        return 'an event has no `at`; for a trap, write `when = "enter c2"`'
    if _OTHER_KEYS.get(key) in keys:
        return f"`{key}` is not a key; {hint(_OTHER_KEYS[key], keys)}"
    if key in (*rules.keys, *COMBATANT_KEYS, *FIGHTING_KEYS, *_MORE_OF_A_COMBATANT):
        return f"`{key}` belongs to a combatant; move it above this {kind}'s heading"
    for other in get_args(Kind):
        if key in effect_keys(other, rules):
            return f"`{key}` belongs to {'an' if other == 'event' else 'a'} {other}, and not to this {kind}; remove it"
    return None


def _mistakes(kind: Kind, effect: Effect, given: Mapping[str, Any], has_advantage: bool) -> list[tuple[KeyPath, str]]:
    """Return what is wrong with the keys taken together."""
    is_aimed = effect.when in ("use", "hit", "hurt", "half", *MOMENTS)
    has_nobody = kind == "event" and effect.when in ("round", "every round") and not effect.targets
    found: list[tuple[bool, str, str]] = [
        (not effect.name, "", f'this {kind} has no name; add `name = "..."`'),
        (not effect.when, "", f"this event has no `when`; write {_EVENT_FORMS}"),
        (
            kind != "condition"
            and not (effect.lines or effect.lasts or effect.modifiers or effect.when == "always")
            and effect.weapon is None,
            "",
            f'this {kind} does nothing yet; give it a `do`, such as "damage target 2"',
        ),
        (bool(effect.otherwise) and not effect.has_test, "else", "`else` needs a `resist` or a `weapon` to decide it"),
        (bool(effect.resist) and not effect.lines, "resist", "`resist` needs a `do`, for those who fail"),
        (
            kind == "special" and bool(effect.modifiers) and effect.when not in ("always", "would be hit"),
            "modifiers",
            '`modifiers` need `when = "always"` or `"would be hit"`; otherwise give a condition in `do`',
        ),
        (bool(effect.worsens) and not effect.ends, "worsens", "`worsens` needs `ends`, the check that is failed"),
        ("used" in given and effect.uses is None, "used", "`used` counts `uses`; give both, or neither"),
        (effect.when == "round" and effect.uses != 1, "uses", "a round comes once; for more, write `every round`"),
        (
            effect.area is not None and effect.area.shape != "burst" and not is_aimed,
            "area",
            "nothing aims this effect, so its `area` must be a burst",
        ),
        (
            effect.area is not None
            and effect.range is not None
            and (effect.area.shape != "burst" or effect.when != "use"),
            "range",
            "this area starts at its bearer, so it takes no `range`; remove it",
        ),
        (has_nobody and effect.has_test, "", HAS_NO_TARGET),
        *special_keys.mistakes(effect, given, has_advantage),
    ]
    return [((key,) if key else (), message) for is_wrong, key, message in found if is_wrong]


def each_table(read: Callable[[object], T], most: int, form: str) -> Reader[tuple[T, ...]]:
    """Return a reader of a list of tables, which reports each one's mistakes at that table's own line."""

    def read_all(raw: object) -> tuple[T, ...]:
        listed = raw if isinstance(raw, list | tuple) else [raw]
        if len(listed) > most:
            raise BadValue(f"is over the limit of {most}; leave some out")
        results, found = [], list[tuple[KeyPath, str]]()
        for place, one in enumerate(listed):
            where: KeyPath = (place,) if listed is raw else ()
            try:
                results.append(read(one))
            except BadValue as wrong:
                found.append((where, f"{form} {wrong}"))
            except Mistakes as mistakes:
                found += [((*where, *path), message) for path, message in mistakes.found]
        if found:
            raise Mistakes(found)
        return tuple(results)

    return read_all


def read_definitions(rules: RuleSet[Any], raw: object) -> tuple[Effect, ...]:
    if not isinstance(raw, dict) or not all(isinstance(table, dict) for table in raw.values()):
        raise BadValue("defines conditions by name; write `[condition.poisoned]`, with its keys below")
    if len(raw) > limits.EFFECTS:
        raise BadValue(f"is over the limit of {limits.EFFECTS} definitions; leave some out")
    definitions, found = list[Effect](), list[tuple[KeyPath, str]]()
    for name, table in raw.items():
        try:
            if any(fold(name) == fold(one.name) for one in definitions):
                raise BadValue("is defined twice; keep one")
            definitions.append(read_effect("condition", rules, table, values.name(name)))
        except BadValue as wrong:
            found.append(((name,), f"the condition {quote_value(name)} {wrong}"))
        except Mistakes as mistakes:
            found += [((name, *path), message) for path, message in mistakes.found]
    if found:
        raise Mistakes(found)
    return tuple(definitions)


def specials_reader(rules: RuleSet[Any]) -> Reader[tuple[Effect, ...]]:
    read = each_table(partial(read_effect, "special", rules), limits.SPECIALS, "a special")

    @written_as(values.list_of(values.table_of(effect_keys("special", rules))))
    def read_specials(raw: object) -> tuple[Effect, ...]:
        specials = read(raw)
        require_different_names(specials, "specials")
        return specials

    return read_specials


def items_reader(rules: RuleSet[Any]) -> Reader[tuple[Item, ...]]:
    def read_item(raw: object) -> Item:
        if not isinstance(raw, dict):
            return Item(values.name(raw))
        name = read_table(raw, {**table, "special": lambda _: None}).get("name")
        if name is None:
            raise BadValue('needs a `name`, as in { name = "Potion", special = { do = ["heal self 2"] } }')
        noun = count_and_noun(name)[1]
        special = each_table(lambda one: read_effect("special", rules, one, noun), 1, "its `special`")
        given = read_table(raw, {**table, "special": special})
        return Item(name, next(iter(given.get("special", ())), None), given.get("light", 0))

    table: dict[str, Reader[Any]] = {"name": values.name, "light": squares_or_feet}
    table["special"] = values.table_of(effect_keys("special", rules))
    read = each_table(read_item, limits.ITEMS, "an item")
    schema = values.list_of(written_as(values.name, table)(read_item))
    return written_as(schema)(lambda raw: () if values.is_nothing(raw) else read(raw))


def require_different_names(effects: Sequence[Effect], plural: str) -> None:
    names = [fold(effect.name) for effect in effects]
    for place, name in enumerate(names):
        if name in names[:place]:
            raise Mistakes([((place,), f"two {plural} are called {quote_value(effects[place].name)}; rename one")])


def effect_table(effect: Effect) -> dict[str, Any]:
    """Return a special or a definition as a file would give it."""
    written = {
        "name": effect.name,
        "when": effect.when,
        "step": "" if effect.step == "combat" else effect.step,
        **special_keys.written(effect),
        "area": str(effect.area or ""),
        "range": effect.range,
        "targets": effect.targets,
        "resist": effect.resist,
        "do": list(effect.do),
        "else": list(effect.otherwise),
        "finally": list(effect.last),
        "uses": effect.uses,
        "used": effect.used or None,
        "recharge": effect.recharge,
        "secret": effect.secret or None,
        "ends": effect.ends,
        "worsens": effect.worsens,
        "magical": effect.magical or None,
        "skips_turn": effect.skips_turn or None,
        "forbids": list(effect.forbids),
        "modifiers": modifiers_text(effect.modifiers),
        "duration": effect.duration,
    }
    table: dict[str, Any] = with_unit(
        {key: one for key, one in written.items() if one not in (None, "", [])}, "squares"
    )
    return table if effect.weapon is None else {**table, "weapon": effect.weapon}
