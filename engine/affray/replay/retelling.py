"""The recap as a story that fits in a chat message. It has no action numbers, dice totals or counts of zero."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter

from affray.base.text import count_of, join_words, shortened
from affray.replay.export import FightExport, escaped
from affray.replay.highlights import Highlight, rooms_text
from affray.replay.recap import Record
from affray.views.past import Retelling, Story

CHAT_LIMIT = 2_000
"""The most characters that a message may have in the strictest of the usual chat programs."""
_NAME_LENGTH = 40
_MOST_LISTED = (12, 9, 6, 4, 3, 2, 1, 0)
_MOMENTS_BY_WORTH = ("turn", "stunt", "roll", "talk")


def story_of(fight: FightExport, most: int = _MOST_LISTED[0]) -> Story:
    """`most` is how many of anything are listed."""
    view, recap = fight.view, fight.recap
    friends = {one.side for one in view.present if one.friendly}
    everyone = [one for one in recap.combatants if one.fate not in ("hazard", "removed")]
    heroes = [one for one in everyone if one.side in friends or not friends]
    hurt = {one.name for one in view.present if one.hurt != "unhurt"}
    falls = Counter(one.hero for one in fight.highlights if one.kind == "fall")
    deeds = {one.name: _deeds(one, one.name in hurt, falls[one.name]) for one in heroes[:most] if most > 2}
    afterward = list(filter(None, deeds.values()))
    if unhurt := [_short(name) for name, told in deeds.items() if not told]:
        afterward.append(f"{join_words(unhurt, 'and', most)} {'were' if unhurt[1:] else 'was'} not hurt.")
    if afterward and heroes[most:]:
        afterward.append(f"And {len(heroes) - most} more.")
    if fates := Counter(one.fate for one in everyone if one not in heroes):
        tally = (f"{count} {'still up' if fate == 'up' else _short(fate)}" for fate, count in fates.items())
        afterward.append(f"Foes: {join_words(tally, 'and', max(most, 2))}.")
    if rooms := [one for one in fight.highlights if one.kind == "room"]:
        afterward.append(rooms_text(rooms, most))
    afterward += [one.text for kind in ("treasure", "level") for one in _spread(fight.highlights, kind, most // 2)]
    outcome = _outcome(fight, everyone, friends) if recap.rounds else "The party made camp."
    return Story(shortened(view.title, 80), outcome, _moments(fight.highlights, most), tuple(afterward))


def _spread(found: Sequence[Highlight], kind: str, most: int) -> list[Highlight]:
    """Return up to that many of a kind, taken evenly from the whole fight."""
    alike = list({(one.when, one.text): one for one in found if one.kind == kind}.values())
    return alike if len(alike) <= most else [alike[place * len(alike) // most] for place in range(most)]


def _moments(found: Sequence[Highlight], most: int) -> tuple[str, ...]:
    """One of each kind is told before a second of any. Those of one round share a line."""
    ranked: list[tuple[float, Highlight]] = [
        (place, one) for kind in _MOMENTS_BY_WORTH for place, one in enumerate(_spread(found, kind, max(most // 3, 1)))
    ]
    # Some of a hero's falls and rescues would mislead, so it is all of them, or only the latest.
    ups_and_downs = [one for one in found if one.hero]
    is_short = len(ups_and_downs) <= most // 2
    ranked += [(0.5, one) for one in (ups_and_downs if is_short else {one.hero: one for one in ups_and_downs}.values())]
    kept = {one for _, one in sorted(ranked, key=itemgetter(0))[:most] if one.text}
    rounds = groupby((one for one in found if one in kept), key=lambda one: one.when)
    return tuple(f"{when}: {' '.join(one.text for one in told)}" for when, told in rounds)


def _outcome(fight: FightExport, everyone: Sequence[Record], friends: set[str]) -> str:
    rounds, up = count_of(fight.recap.rounds, "round"), {one.side for one in everyone if one.fate == "up"}
    if fight.view.exploring and not fight.view.ended:
        return "The party is still exploring."
    if fight.view.fog and up <= friends:
        return "The party was on its feet at the end."
    if len(up) == 1 and len({one.side for one in everyone}) > 1:
        winner = (
            "The party won" if up <= friends else "The party lost" if friends else f"{_short(*up).capitalize()} won"
        )
        return f"{winner} in {rounds}."
    return f"The fight ended after {rounds}." if fight.view.ended else f"{rounds.capitalize()} so far."


def _deeds(one: Record, is_hurt: bool, falls: int) -> str:
    felled = [_short(name) for name in dict.fromkeys(one.felled)]
    luck = one.luck.verdict if one.luck and one.luck.verdict.startswith("very") else ""
    fate = {"up": "", "dead": "died", "unconscious": "ended unconscious"}.get(one.fate, _short(one.fate))
    facts = (
        one.dealt and f"dealt {one.dealt} damage",
        one.took and f"took {one.took}" + ("" if one.dealt else " damage"),
        one.healed and f"healed {one.healed}",
        felled and f"felled {count_of(len(felled), 'foe') if felled[2:] else ' and '.join(felled)}",
        falls > 1 and ("fell twice" if falls == 2 else f"fell {falls} times"),
        luck and f"was {luck}",
        fate,
    )
    told = join_words((fact for fact in facts if isinstance(fact, str) and fact), "and")
    # They may have come hurt from an earlier fight, or the GM may have set their health.
    return f"{_short(one.name)} {told or 'ended hurt'}." if told or is_hurt else ""


def _short(name: str) -> str:
    return shortened(name, _NAME_LENGTH)


def retelling(fights: Sequence[FightExport], gaps: Sequence[str] = ()) -> Retelling:
    """Less is listed until the fights fit in one message. Of a very long campaign, only the latest fights are told."""
    for most in _MOST_LISTED:
        stories = [story_of(fight, most) for fight in fights]
        if len(_markdown(stories, gaps)) <= CHAT_LIMIT:
            break
    left_out, notes = 0, tuple(gaps)
    while stories[left_out + 1 :] and len(_markdown(stories[left_out:], notes)) > CHAT_LIMIT:
        left_out += 1
        notes = (f"The story starts after {count_of(left_out, 'earlier fight')}, to fit in one message",)
    is_provisional = any(fight.recap.is_provisional for fight in fights)
    return Retelling(tuple(stories[left_out:]), _markdown(stories[left_out:], notes), notes, is_provisional)


def _markdown(stories: Sequence[Story], gaps: Sequence[str]) -> str:
    parts = [f"{escaped(gap)}.\n" for gap in gaps]
    for story in stories:
        lines = [f"**{escaped(story.title)}**", escaped(story.outcome), *(f"- {escaped(one)}" for one in story.moments)]
        if story.afterward:
            lines += ["", " ".join(map(escaped, story.afterward))]
        parts.append("\n".join(lines) + "\n")
    return "\n".join(parts)
