"""Describes, for a screen, what can be changed in an action and what an amend would change."""

from collections.abc import Iterator
from typing import Any

from affray.base.errors import Refused
from affray.base.text import quoted
from affray.commands.lines import head_of
from affray.commands.registry import commands_of
from affray.fight.answers import Throw
from affray.fight.questions import Choice, Dice
from affray.history.amend import DROP, FORCE, Amendment, Conflict
from affray.history.reuse_answers import SAME, old_answers_of
from affray.history.run_action import play_for
from affray.history.tree import Action, History
from affray.language.words import Words
from affray.ruleset.command import names
from affray.ruleset.registry import read_only_play
from affray.ruleset.rule_set import rules_of
from affray.views.changes import changes_between
from affray.views.narration import narrate
from affray.views.past import ConflictView, Part, Preview
from affray.views.visibility import GM

_MOST_ACTIONS_PREVIEWED = 200


def parts(history: History, action: Action) -> list[Part]:
    amend, before = f"amend {action.number}", history.fight_before(action)
    found = [*_target_part(action.command, play_for(before, None), f"{amend} ")] if action.number else []
    so_far = [SAME] if action.number else []
    for asked in old_answers_of(history, action).asked:
        prefix, question, answer = f"{amend} {''.join(f'{line}; ' for line in so_far)}", asked.question, asked.answer
        if isinstance(question, Dice) and isinstance(answer, Throw):
            faces = "" if answer.counted else " ".join(map(str, answer.faces))
            found.append(Part(question.title, faces, prefix=f"{prefix}roll "))
        elif isinstance(question, Choice):
            offered = {
                one.answer: one for one in question.options if one.label and not one.barred and one.answer != "cancel"
            }
            choices = tuple(
                (one.spoken, prefix + _quoted_line(said)) for said, one in offered.items() if said != answer
            )
            found.append(
                Part(question.title, offered[answer].spoken if answer in offered else str(answer), choices, prefix)
            )
        elif answer:
            found += [
                *_target_part(str(answer), play_for(before, None), prefix),
                Part(f"The autopilot's {str(answer).split()[0]}", str(answer), prefix=prefix),
            ]
        so_far.append(SAME)
    if not action.number:
        return found
    found += _hindsight_parts(action)
    return [
        *found,
        Part("The whole command", action.command, prefix=f"{amend} "),
        Part("Drop this action", "", (("", f"{amend} {DROP}"),)),
    ]


def _quoted_line(answer: str) -> str:
    """Put an answer in quotes if it has a semicolon, which would otherwise end the line."""
    return f'"{answer}"' if ";" in answer else answer


def _target_part(line: str, play: Any, prefix: str) -> Iterator[Part]:
    parsed = head_of(line, play.rules)
    command = commands_of(play.rules).get(parsed.verb)
    if command is None or command.completions[:1] != (names,):
        return
    words = Words(parsed.rest)
    try:
        target = words.fighter(play)
    except Refused:
        return
    start, rest = line[: len(line) - len(parsed.rest)], words.rest(unquote=False)
    others = sorted(
        (one for one in play.everyone() if one.id != target.id),
        key=lambda one: (one.state != "up", not one.is_ally_of(target)),
    )
    labels = (one.name if one.state == "up" else f"{one.name} ({one.state})" for one in others)
    lines = (f"{prefix}{start}{quoted(one.name)} {rest}".strip() for one in others)
    yield Part("The target", target.name, tuple(zip(labels, lines, strict=True)))


def _hindsight_parts(action: Action) -> Iterator[Part]:
    play = read_only_play(action.fight)
    if action.asking or action.parent is None or action.fight.shared is action.parent.fight.shared:
        return
    for command in commands_of(rules_of(play)).values():
        if command.in_hindsight and (able := command.in_hindsight(play)):
            lines = ((one.name, f"amend {action.number} {SAME}; {command.verb} {quoted(one.name)}") for one in able)
            yield Part(f"Spend {command.label} on it", "", tuple(lines))


def preview(history: History, amendment: Amendment) -> Preview:
    replayed, told = [], set()
    for number, (action, played, fight) in enumerate(amendment.replayed, amendment.record.first):
        was = narrate(action.events, action.fight, GM) if action and action not in told else ()
        told.add(action)
        if (now := narrate(played.events, fight, GM)) != was:
            replayed.append((action.number if action else number, was, now))
    asking = ["The last action then stops at a question"] if amendment.record.actions[-1].asking else []
    changes = changes_between(history.head.fight, amendment.fight)
    return Preview(
        (*changes, *asking, *(f"Warning: {one}" for one in amendment.warnings)),
        tuple(replayed[:_MOST_ACTIONS_PREVIEWED]),
        tuple(map(_conflict, amendment.conflicts)),
    )


def _conflict(conflict: Conflict) -> ConflictView:
    at, question = f"; at {conflict.number} ", conflict.question
    default = conflict.default_decision
    choices = {default: {"roll": "Let the app roll", "next": "Pass that turn"}.get(default, default)}
    if isinstance(question, Choice):
        listed = (one for one in question.options if one.label and not one.barred and not one.zone)
        choices |= {one.answer: f"{one.label}  {one.detail}".strip() for one in listed if not one.group}
    choices[DROP] = "Drop that action"
    if conflict.can_force:
        choices[FORCE] = "Overrule, and play it anyway"
    said = tuple((label, at + _quoted_line(line)) for line, label in choices.items())
    return ConflictView(
        f"Action {conflict.number} {conflict.problem}", said, f"{at}roll " if isinstance(question, Dice) else ""
    )
