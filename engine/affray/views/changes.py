"""Lists every way in which two states of one fight differ, for the GM."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from msgspec import to_builtins

from affray.base.text import join_words
from affray.battlefield import grid
from affray.fight.effect import Effect
from affray.fight.effect_text import status_of, what_it_does, when_text
from affray.fight.state import Fight
from affray.ruleset.registry import load_rules
from affray.views.combatants import CombatantViews
from affray.views.model import ConditionView
from affray.views.visibility import GM

_Facts = dict[str, str]
_NONE = "none"
_SHOWN_AS_THEY_ARE = ("name", "side", "hero", "at", "notes", "speed", "flies", "auto", "attacks", "immune", "arrives")
_MINOR = {
    "shared": "What the rules remember, such as the latest roll",
    "checked": "Who failed the latest check",
    "passed": "Who has had a turn in this round",
    "sights": "What has been seen",
    "marks": "What has been done in this turn",
    "attempt": "The latest attempt that failed",
    "combatants": "Someone who is not in the fight",
}
"""These go with most other changes, so they are named only when nothing else differs."""


def changes_between(was: Fight, now: Fight) -> tuple[str, ...]:
    """Return a line for each combatant who differs, and then one for each other thing that does."""
    views, lines = CombatantViews(load_rules(was.rules), GM), []
    for who in range(max(len(was.combatants), len(now.combatants))):
        if said := _combatant_changes(views, was, now, who):
            lines.append(f"{(now if who < len(now.combatants) else was).combatants[who].name}: {', '.join(said)}")
    both = set(was.order) & set(now.order)
    lines += _differences(_fight_facts(was, both), _fight_facts(now, both), ": ")
    if (was.round, was.turn) == (now.round, now.turn):
        lines += _differences(_turn_facts(was), _turn_facts(now), ": ")
    if was.map and now.map and (squares := list(_changed_squares(was.map, now.map))):
        lines.append(f"The map: {join_words(squares, 'and')}")
    return tuple(lines or (text for key, text in _MINOR.items() if getattr(was, key) != getattr(now, key)))


def _differences(before: _Facts, after: _Facts, separator: str = " ") -> list[str]:
    pairs = ((key, before.get(key, _NONE), after.get(key, _NONE)) for key in before | after)
    return [f"{key}{separator}{old} → {new}".strip() for key, old, new in pairs if old != new]


def _combatant_changes(views: CombatantViews, was: Fight, now: Fight, who: int) -> list[str]:
    def remarks(fight: Fight) -> str:
        return (", ".join(views.of(fight, who).remarks()) or "up") if who in fight.present else "not in the fight"

    said = _differences({"": remarks(was)}, {"": remarks(now)})
    if said and (who not in was.present or who not in now.present):
        return said
    if who >= min(len(was.combatants), len(now.combatants)) or was.combatants[who] == now.combatants[who]:
        return said
    before, after = was.combatants[who], now.combatants[who]
    shown = [_flat(sheet.fields if (sheet := views.of(fight, who).sheet) else {}) for fight in (was, now)]
    # A rule set need not show all of its sheet.
    whole = [_flat(to_builtins(one.sheet)) for one in (before, after)]
    said += _differences(shown[0], shown[1]) or _differences(whole[0], whole[1])
    said += _differences(_combatant_facts(views, was, who), _combatant_facts(views, now, who))
    held = [{one.name: one for one in views.of(fight, who).conditions} for fight in (was, now)]
    for name in held[0] | held[1]:
        old, new = (one.get(name) for one in held)
        if (old and new and old.rounds == new.rounds) or any(one and one.quiet for one in (old, new)):
            said += _differences(_condition_facts(old), _condition_facts(new))
    return said or _differences(_flat(to_builtins(before)), _flat(to_builtins(after)))


def _combatant_facts(views: CombatantViews, fight: Fight, who: int) -> _Facts:
    one = fight.combatants[who]
    facts = _flat({key: getattr(one, key) for key in _SHOWN_AS_THEY_ARE})
    facts["items"] = _listed(item.name for item in one.items)
    return facts | {special.name: _effect_text(special) for special in one.specials}


def _condition_facts(one: ConditionView | None) -> _Facts:
    if one is None:
        return {}
    return {one.name: _listed(filter(None, (one.effect, one.duration, "secret" if one.secret else "")), "held")}


def _fight_facts(fight: Fight, in_both: set[int]) -> _Facts:
    rules = load_rules(fight.rules)
    turn = "nobody" if fight.turn is None else fight.combatants[fight.turn].name
    places = {who: place for place, who in enumerate(fight.order)}
    facts = {
        "The turn": f"round {fight.round}, {turn}",
        "The fight": "in camp"
        if fight.in_camp
        else "ended"
        if fight.ended
        else "exploring"
        if fight.exploring
        else "going on",
        "The order": _listed(fight.arrivals[who].name for who in sorted(in_both, key=places.__getitem__)),
        "The map's size": f"{len(fight.map[0])} by {len(fight.map)}" if fight.map else _NONE,
        "Locked doors": _listed(sorted(one.at for one in fight.field.doors if one.locked)),
        "Secret doors": _listed(sorted(one.at for one in fight.field.doors if one.secret)),
        "The loot pile": _listed(item.name for item in fight.treasure),
        "Events": _listed(map(_event_text, fight.events), separator="; "),
        "Zones": _listed(f"{one.effect.name} at {one.squares[0]}" for one in fight.zones if one.squares),
        "Reminders": _listed(fight.reminders, separator="; "),
    }
    facts |= {f"What {one.name} does": _effect_text(one) for one in fight.definitions if one.on_the_spot}
    facts |= {f"The {name}": _listed(texts) for name, texts in rules.draw_shared(fight.shared or rules.shared).items()}
    return facts | _flat(fight.house_rules, "The house rule ")


def _turn_facts(fight: Fight) -> _Facts:
    return {"The step": fight.step, "Attacks made": str(fight.attacks_made)}


def _changed_squares(was: tuple[str, ...], now: tuple[str, ...]) -> Iterator[str]:
    for y, rows in enumerate(zip(was, now, strict=False)):
        yield from (grid.square((x, y)) for x, (old, new) in enumerate(zip(*rows, strict=False)) if old != new)


def _event_text(event: Effect) -> str:
    return f"{when_text(event)}: {what_it_does(event) or event.name}{'' if event.is_ready else ' (over)'}"


def _effect_text(effect: Effect) -> str:
    return _listed(filter(None, (what_it_does(effect), status_of(effect))), "held")


def _listed(texts: Iterable[str], if_empty: str = _NONE, separator: str = ", ") -> str:
    return separator.join(texts) or if_empty


def _flat(fields: Mapping[str, Any], prefix: str = "") -> _Facts:
    facts: _Facts = {}
    for key, value in fields.items():
        if isinstance(value, dict):
            facts |= _flat(value, f"{prefix}{key} ")
        elif isinstance(value, bool):
            facts[prefix + key] = "yes" if value else "no"
        elif isinstance(value, list | tuple):
            facts[prefix + key] = _listed(map(str, value))
        else:
            facts[prefix + key] = _NONE if value in (None, "") else str(value)
    return facts
