"""The recap as a story that fits in a chat message. It has no action numbers, dice totals or counts of zero."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from affray.base.text import count_of, join_words, shortened
from affray.replay.export import FightExport, escaped
from affray.replay.recap import Record

CHAT_LIMIT = 2_000
"""The most characters that a message may have in the strictest of the usual chat programs."""
_NAME_LENGTH = 40
_MOST_LISTED = (12, 6, 3, 1)


class Story(NamedTuple):
    title: str
    outcome: str
    heroes: list[str]
    afterward: list[str]


def story_of(fight: FightExport, most: int = _MOST_LISTED[0]) -> Story:
    """`most` is how many of anything are listed."""
    view, recap = fight.view, fight.recap
    friends = {one.side for one in view.combatants if one.friendly}
    everyone = [one for one in recap.combatants if one.fate not in ("hazard", "removed")]
    heroes = [one for one in everyone if one.side in friends or not friends]
    hurt = {one.name for one in view.combatants if one.hurt != "unhurt"}
    lines = [_deeds(one, one.name in hurt, most) for one in heroes[:most]]
    if heroes[most:]:
        lines.append(f"And {len(heroes) - most} more.")
    afterward = []
    if recap.turning_point:
        moment = shortened(recap.turning_point.text.removeprefix("Event: "), 240)
        afterward.append(f"It turned in round {recap.turning_point.round}: {moment}")
    if fates := Counter(one.fate for one in everyone if one not in heroes):
        tally = (f"{count} {'still up' if fate == 'up' else _short(fate)}" for fate, count in fates.items())
        afterward.append(f"Foes: {join_words(tally, 'and', max(most, 2))}.")
    if not recap.rounds:
        return Story(shortened(view.title, 80), "The party made camp.", [], [])
    return Story(shortened(view.title, 80), _outcome(fight, everyone, friends), lines, afterward)


def _outcome(fight: FightExport, everyone: Sequence[Record], friends: set[str]) -> str:
    rounds, up = count_of(fight.recap.rounds, "round"), {one.side for one in everyone if one.fate == "up"}
    if len(up) == 1 and len({one.side for one in everyone}) > 1:
        winner = (
            "The party won" if up <= friends else "The party lost" if friends else f"{_short(*up).capitalize()} won"
        )
        return f"{winner} in {rounds}."
    return f"The fight ended after {rounds}." if fight.view.ended else f"{rounds.capitalize()} so far."


def _deeds(one: Record, is_hurt: bool, most: int) -> str:
    felled = [_short(name) for name in dict.fromkeys(one.felled)]
    luck = one.luck.verdict if one.luck and one.luck.verdict.startswith("very") else ""
    fate = {"up": "", "dead": "died", "unconscious": "ended unconscious"}.get(one.fate, _short(one.fate))
    facts = (
        felled and f"felled {join_words(felled, 'and', max(most // 2, 2))}",
        one.dealt and f"dealt {one.dealt} damage",
        one.took and f"took {one.took}" + ("" if one.dealt else " damage"),
        one.healed and f"healed {one.healed}",
        luck and f"was {luck}",
        fate,
    )
    told = "; ".join(fact for fact in facts if isinstance(fact, str) and fact)
    # They may have come hurt from an earlier fight, or the GM may have set their health.
    return f"{_short(one.name)} {told or ('ended hurt' if is_hurt else 'was not hurt')}."


def _short(name: str) -> str:
    return shortened(name, _NAME_LENGTH)


def retelling(fights: Sequence[FightExport]) -> str:
    """Return the fights as Markdown. Less is listed until they fit in one message, as far as that can be done."""
    for most in _MOST_LISTED:
        text = "\n".join(_markdown(story_of(fight, most)) for fight in fights)
        if len(text) <= CHAT_LIMIT:
            break
    return text


def _markdown(story: Story) -> str:
    lines = [f"**{escaped(story.title)}**", escaped(story.outcome), *(f"- {escaped(line)}" for line in story.heroes)]
    if story.afterward:
        lines += ["", " ".join(map(escaped, story.afterward))]
    return "\n".join(lines) + "\n"
