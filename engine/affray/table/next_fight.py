"""C1: what the next fight would be, and what would be left behind. Nothing here changes anything."""

import contextlib
from collections.abc import Callable, Iterator
from pathlib import Path

from msgspec.structs import replace

from affray.base.errors import AffrayError, Refused
from affray.base.text import begins, clean, fold, join_words, quote_value
from affray.encounter.links import linked_path
from affray.encounter.party import Party, is_for_this_fight, party_after, with_party
from affray.encounter.reader import empty_encounter, read_encounter, read_with_remarks
from affray.fight.state import Encounter, Fight
from affray.history.find_file import find_file
from affray.history.records import Link
from affray.history.save_file import is_save
from affray.history.tree import History
from affray.ruleset.items import items_of
from affray.ruleset.registry import load_rules, read_only_play
from affray.views.between_fights import Listing


def linked_fights(history: History) -> list[Listing]:
    return [Listing(link, _title_of(link), "linked") for link in history.header.encounter.then]


def _title_of(link: str) -> str:
    with contextlib.suppress(AffrayError):
        return read_encounter(linked_path(link)).title
    return clean(Path(link).stem)


def party_of(history: History) -> Party:
    campaign = history.header.campaign
    party = party_after(history.head.fight, history.header.id, campaign.dead if campaign else ())
    if not party.heroes:
        raise Refused("There is no living hero to go on; `revive` one, or `add` one with `hero=yes`")
    return party


def next_encounter(history: History, typed: str, warn: Callable[[str], object]) -> Encounter:
    """Return the encounter that `then` would open, with the party in it."""
    if history.head.asking:
        fix = "answer it, or skip this fight with `camp`" if history.head.parent is None else "answer or `cancel` it"
        raise Refused(f"A question is open; {fix} first")
    party, typed = party_of(history), typed.strip("\"'“” ")
    try:
        if typed == party.rules and not Path(typed).is_file():
            encounter = with_party(empty_encounter(typed), party)
        else:
            reading = read_with_remarks(_file(history, typed), party)
            for one in reading.warnings:
                warn(clean(f"in {one.path.name}, {one.message}"))
            encounter = reading.playable()
    except AffrayError as error:
        raise Refused(str(error)) from None
    if not has_auto_foes(history):
        return encounter
    return replace(
        encounter, combatants=tuple(replace(one, auto=one.auto or not one.hero) for one in encounter.combatants)
    )


def _file(history: History, typed: str) -> Path:
    """The linked encounters come first, by their files' names or their titles. Failing that, it is any file."""
    links = history.header.encounter.then
    if not typed and not links:
        raise Refused("This encounter names no next fight; say which, as in `then bridge.toml`")
    named = [link for link in links if not typed or typed in (link, Path(link).name, Path(link).stem)]
    if named:
        return linked_path(named[0])
    try:
        path = find_file(typed)
    except AffrayError:
        named = [
            one.path for one in linked_fights(history) if begins(one.title, typed) or fold(typed) in fold(one.title)
        ]
        beside = [path for link in links if (path := linked_path(link).parent / typed).is_file()]
        if len(named) != 1 and not beside:
            raise
        path = beside[0] if beside else linked_path(named[0])
    if is_save(path):
        raise Refused(f"{quote_value(typed)} is a save; give an encounter, or go back a fight with `previous`")
    return path


def fight_to_return_to(history: History, encounter: Encounter | None) -> Link | None:
    """Return the later fight that was begun from here, if that is the one meant and nothing but talk has come since."""
    if history.went_on is None:
        return None
    link, after = history.went_on
    return link if after.fight == history.head.fight and (encounter is None or encounter.title == link.title) else None


def has_auto_foes(history: History) -> bool:
    """Return whether the GM has put most of the foes on `auto`. A file's own `auto` is for that file's foes alone."""
    fight, campaign = history.head.fight, history.header.campaign
    foes = [who for who, one in enumerate(fight.combatants) if not (one.hero or one.is_hazard)]
    on_auto = [who for who in foes if fight.combatants[who].auto]
    was_carried = bool(campaign and campaign.auto_foes)
    if not foes:
        return was_carried
    return 2 * len(on_auto) > len(foes) and (was_carried or any(not fight.arrivals[who].auto for who in on_auto))


def left_behind(fight: Fight) -> str:
    """Return a sentence on who and what does not go on with the party, or nothing."""
    things = list(_things_left(fight))
    return f"Left behind: {join_words(things, 'and', 16)}" if things else ""


def _things_left(fight: Fight) -> Iterator[str]:
    everyone, rules = read_only_play(fight).everyone(), load_rules(fight.rules)
    for one in everyone:
        if one.is_hero and one.state == "dead":
            yield f"{one.name} (dead)"
        elif not one.is_hero and one.combatant.side == "party" and one.state != "dead":
            yield f"{one.name} (not a hero)"
    yield from (item.name for item in fight.treasure)
    yield from rules.draw_shared(fight.shared or rules.shared).get("loot", ())
    for one in everyone:
        if one.is_hero and one.state != "dead":
            timed = (held for held in one.combatant.conditions if held.until)
            yield from (f"{one.name}'s condition {held.name}" for held in timed)
            local = (special for special in one.combatant.specials if is_for_this_fight(special, fight))
            yield from (f"{one.name}'s special {special.name}" for special in local)
        else:
            yield from (f"{one.name}'s {item.name}" for item in items_of(one))
