"""Turns views into JSON and plain text, for scripts and `show`."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from typing import Any

from msgspec.structs import asdict

from affray.base.text import columns
from affray.battlefield.grid import square
from affray.views.chances import Advice
from affray.views.model import CombatantView, Entry, QuestionView, View, ZoneView

_MOST_ODDS = 40


def state_json(view: View) -> dict[str, Any]:
    return {
        "title": view.title,
        "rules": view.rules,
        "round": view.round,
        "turn": view.turn,
        "step": view.step,
        "order": [combatant.name for combatant in view.combatants],
        "question": _question_json(view.question) if view.question else None,
        "combatants": [_combatant_json(combatant) for combatant in view.present],
        "waiting": view.waiting,
        "awaited": list(view.awaited or filter(None, [view.waiting])),
        "actions": view.log_length - 1,
        "ended": view.ended,
        "camp": view.in_camp,
        "exploring": view.exploring,
        "house_rules": dict(view.house_rules),
        "notes": view.notes,
        "map": list(view.map),
        "doors": list(map(asdict, view.doors)),
        "zones": [_zone_json(one) for one in view.zones],
        "events": [{"name": one.name, "when": one.when} for one in view.coming],
        "reminders": list(view.reminders),
        **view.shared,
    }


def _zone_json(zone: ZoneView) -> dict[str, Any]:
    squares = [square((x, y)) for y, start, stop in zone.squares for x in range(start, stop)]
    return {"name": zone.name, "squares": squares, "duration": zone.duration, "aura": zone.is_aura}


def _question_json(question: QuestionView) -> dict[str, Any]:
    if question.dice:
        return {"for": question.who, "dice": [f"d{sides}" for sides in question.dice]}
    asked = {"for": question.who, "options": [option.answer for option in question.options if not option.group]}
    variations = [option.answer for option in question.options if option.group]
    return {**asked, "variations": variations} if variations else asked


def _combatant_json(combatant: CombatantView) -> dict[str, Any]:
    shared = ("name", "side", "state", "reason", "at", "hero", "hidden", "notes", "hurt", "holding", "auto")
    conditions = [{key: getattr(one, key) for key in ("name", "effect", "duration")} for one in combatant.conditions]
    sheet = combatant.sheet
    fields = deepcopy(sheet.fields | sheet.secret_fields) if sheet else {}
    if sheet:
        fields = _effect_fields(combatant) | fields
        if combatant.items and fields["items"] != list(combatant.items):
            fields["items"] = [*fields["items"], *combatant.items]
    return (
        {key: getattr(combatant, key) for key in (*shared, "aware", "size", "aloft")}
        | {"conditions": conditions}
        | fields
    )


def _effect_fields(combatant: CombatantView) -> dict[str, Any]:
    specials = [
        {"name": one.name, "when": one.when, "ready": one.is_ready, "uses_left": one.uses_left}
        for one in combatant.specials
    ]
    return {
        "attacks": combatant.attacks,
        "immune": list(combatant.immune),
        "arrives": combatant.arrives,
        "temperament": list(combatant.temperament),
        "light": combatant.light,
        "darkvision": combatant.darkvision,
        "reach": combatant.reach,
        "routine": list(combatant.routine),
        "pools": {one.name: {"left": one.left, "most": one.most} for one in combatant.pools},
        "reaction": combatant.has_reaction,
        "specials": specials,
        "items": list(combatant.items),
    }


def entry_text(entry: Entry) -> list[str]:
    number = str(entry.number) if entry.number else ""
    return [f"{'' if place else number:>4} {line.text}" for place, line in enumerate(entry.lines)]


def question_text(question: QuestionView, advice: Callable[[Sequence[str]], Advice]) -> list[str]:
    listed = [one for one in question.options if not one.zone]
    odds = advice([one.answer for one in listed[:_MOST_ODDS]]).odds
    if question.dice:
        faces = " ".join(f"<d{sides}>" for sides in question.dice)
        group = f"or on one line for {', '.join(question.group)}" if question.group else ""
        return [question.title, f"  roll {faces}  {odds.get('roll') or group}".rstrip()]
    rows = [
        ("", one.answer, odds.get(one.answer, ""), "; ".join(filter(None, (one.detail, one.warning)))) for one in listed
    ]
    if any(one.zone for one in question.options):
        rows.append(("", "SQUARE", "", "any in reach"))
    return [question.title, *columns(rows)]


def state_text(view: View, advice: Callable[[Sequence[str]], Advice]) -> list[str]:
    if view.ended:
        where = "in camp" if view.in_camp else "ended"
    elif view.exploring:
        where = "exploring"
    elif not view.round:
        where = "rolling initiative"
    else:
        where = f"{view.turn}'s turn, {view.step}" if view.turn else "no turn in view"
    lines = [f"{view.title} ({view.rules}): {'' if view.exploring else f'round {view.round}, '}{where}", ""]
    lines += columns(
        (
            ">" if one.name == view.turn else " ",
            one.name,
            one.side,
            one.at or "",
            *_health(one),
            ", ".join(one.remarks()),
        )
        for one in view.present
    )
    lines += [f"{name.capitalize()}: {', '.join(things)}" for name, things in view.shared.items() if things]
    lines += [*(f"Coming, {one}" for one in view.coming), *(f"Reminder: {one}" for one in view.reminders)]
    lines += [f"Zone: {one.name} {one.duration}".strip() for one in view.zones if not one.is_aura]
    if view.standing:
        lines += ["", view.standing]
    if view.awaited:
        lines += ["", f"Still to answer: {', '.join(view.awaited)}"]
    return [*lines, "", *question_text(view.question, advice)] if view.question else lines


def _health(combatant: CombatantView) -> tuple[str, str]:
    if combatant.state == "dead":
        return "", ""
    sheet = combatant.sheet
    return (f"{sheet.health}/{sheet.max_health}", sheet.summary) if sheet else (combatant.hurt, "")
