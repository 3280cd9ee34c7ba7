"""Picks out of a fight's log what the table would talk about. It reads only the lines that the seat was shown."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from affray.base.text import count_of, join_words, shortened
from affray.commands.lines import head_of
from affray.fight.answers import Throw
from affray.fight.events import Ordered, RoomSeen
from affray.history.tree import Action
from affray.replay.recap import Recap
from affray.replay.turning_point import cause_in, changed, what_happened
from affray.views.model import Line
from affray.views.narration import shown_throws
from affray.views.viewer import Viewer

Kind = Literal["turn", "stunt", "fall", "rescue", "roll", "talk", "room", "treasure", "level"]
_KIND_OF_VERB: dict[str, Kind] = {
    **dict.fromkeys(("loot", "take", "gain", "split"), "treasure"),
    **dict.fromkeys(("levelup", "buy", "train", "transcend"), "level"),
    "try": "stunt",
    "say": "talk",
}
_RARE = 0.06
_MOST_DICE = 30
_MOST_LINES: dict[Kind, int] = {"level": 1, "stunt": 5, "treasure": 10}
_LONGEST_QUOTE = 160


class Highlight(NamedTuple):
    kind: Kind
    entry: int
    when: str
    text: str
    hero: str = ""
    """For a fall or a rescue, whose it is."""


def highlights(viewer: Viewer, recap: Recap) -> list[Highlight]:
    actions = [action for action, _ in viewer.log.actions()]
    found = [one for entry, action in enumerate(actions) for one in _in_action(viewer, entry, action)]
    if turn := recap.turning_point:
        found = [one._replace(text="") if one.entry == turn.action and one.hero else one for one in found]
        found.append(Highlight("turn", turn.action, f"Round {turn.round}", _turn_text(recap)))
    for roll, context in _least_likely(viewer, actions):
        told = (place for place, one in enumerate(found) if one.entry == roll.entry and one.kind in ("turn", "stunt"))
        if (place := next(told, None)) is None:
            found.insert(0, roll._replace(text=f"{context} {roll.text}"))
        else:
            found[place] = found[place]._replace(text=f"{found[place].text} {roll.text}")
    return sorted(found, key=lambda one: one.entry)


def _when(action: Action) -> str:
    fight = (action.parent or action).fight
    return "In camp" if fight.in_camp else "Exploring" if fight.exploring else f"Round {fight.round or 1}"


def _turn_text(recap: Recap) -> str:
    assert recap.turning_point
    text = shortened(recap.turning_point.text.removeprefix("Event: "), 240)
    before, after = (round(10 * chance) for chance in recap.swing or (0, 0))
    if after - before < 2:
        return f"{text} That was the fight's biggest swing."
    low, high = (
        f"about {before} in 10" if before else "almost none",
        f"{after} in 10" if after < 10 else "all but certain",
    )
    return f"{text} That turned the fight: the winners' chance went from {low} to {high}."


def _sentence(text: str) -> str:
    text = shortened(text, _LONGEST_QUOTE)
    return text if text.endswith((".", "!", "?", "…", "”")) else f"{text}."


def _without_working(line: Line) -> str:
    result = next((span.text for span in line.spans if span.style == "result"), "")
    return _sentence(f"{shortened(line.brief, _LONGEST_QUOTE - 30)}: {result}" if result else line.brief)


def _in_action(viewer: Viewer, entry: int, action: Action) -> Iterator[Highlight]:
    command, when = head_of(action.command, viewer.rules).action, _when(action)
    kind = _KIND_OF_VERB.get(command.verb) if command else None
    lines = [one for one in viewer.log.entry(entry).lines if one.tone not in ("turn", "round")] if kind else []
    if kind == "talk" and lines:
        speaker, says, words = lines[0].text.partition(" says: ")
        quote = shortened(words if says else speaker, _LONGEST_QUOTE)
        yield Highlight(kind, entry, when, f"{speaker if says else 'The GM'} says, “{_sentence(quote)}”")
    elif kind and lines and not action.asking:
        told = lines[: _MOST_LINES[kind]]
        is_cut = kind != "level" and len(told) < len(lines)
        yield Highlight(kind, entry, when, " ".join(map(_without_working, told)) + " …" * is_cut)
    for event in action.events:
        if isinstance(event, RoomSeen):
            # A room's name is for the GM alone. In a recovered save, the room itself may be gone.
            rooms = action.fight.field.rooms[event.place :] if viewer.visibility.gm else ()
            yield Highlight("room", entry, when, rooms[0].name if rooms else "")
    heroes = [] if action.fight.in_camp else [one for one in changed(viewer, action) if one.hero and one.state != "out"]
    for place, hero in enumerate(heroes):
        text = "" if place else what_happened(viewer, entry)
        yield Highlight("rescue" if hero.state == "up" else "fall", entry, when, text, hero.name)


def _chance_of(throw: Throw) -> tuple[float, bool]:
    """Return the chance of a total at least as far out on the same side, and whether that is the high side."""
    ways = Counter({0: 1})
    for sides in throw.dice:
        earlier, ways = ways, Counter()
        for total, count in earlier.items():
            ways.update(dict.fromkeys(range(total + 1, total + sides + 1), count))
    high, low = (
        sum(count for total, count in ways.items() if sign * total >= sign * sum(throw.faces)) for sign in (1, -1)
    )
    return min(high, low) / ways.total(), high < low


def _shows(line: Line, throw: Throw) -> bool:
    working = "".join(span.text for span in line.spans if span.style == "working")
    # Dice that are counted and not added are told only if they all fell on one side of the middle.
    halves = {2 * face > sides for face, sides in zip(throw.faces, throw.dice, strict=True)}
    return ("=" in working or len(halves) == 1) and Counter(map(str, throw.faces)) <= Counter(
        re.findall("[0-9]+", working)
    )


def _least_likely(viewer: Viewer, actions: Sequence[Action]) -> Iterator[tuple[Highlight, str]]:
    """Yield the rarest roll, if any was rare, with a sentence that says what it was for."""
    chances: dict[object, tuple[float, bool]] = {}
    rare = []
    for entry, action in enumerate(actions):
        is_initiative = not entry or any(isinstance(one, Ordered) for one in action.events)
        for throw in () if is_initiative else shown_throws(action, viewer.visibility):
            if len(throw.dice) <= _MOST_DICE and max(throw.dice, default=0) <= 100:
                key = throw.dice, sum(throw.faces)
                chance, is_high = chances[key] = chances.get(key) or _chance_of(throw)
                rare += [(chance, entry, is_high, throw)] if chance <= _RARE else []
    for chance, entry, is_high, throw in sorted(rare, key=lambda one: one[:2]):
        name = actions[entry].fight.combatants[throw.who].name
        theirs = (one for one in viewer.log.entry(entry).lines if one.spans[0].text == name)
        if line := next((one for one in theirs if _shows(one, throw)), None):
            faces = join_words(map(str, throw.faces), "and", _MOST_DICE)
            odds = f"A roll that {'high' if is_high else 'low'} comes 1 time in {round(1 / chance):,}"
            dice = f"{name}'s {'dice show' if throw.dice[1:] else 'die shows'} {faces}"
            cause = [f"{one}." for one in cause_in(viewer.log.entry(entry).lines) if one != line.brief]
            yield (
                Highlight("roll", entry, _when(actions[entry]), f"{dice}. {odds}."),
                " ".join((*cause, _without_working(line))),
            )
            return


def rooms_text(rooms: Sequence[Highlight], most: int) -> str:
    names = join_words((one.text for one in rooms if one.text), "and", max(most, 2))
    return f"The party found {count_of(len(rooms), 'room')}{f': {names}' if names else ''}."
