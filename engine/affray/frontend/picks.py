"""What a picker lists, and the search through it: foes from bestiaries, and encounters."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from affray.base.errors import AffrayError
from affray.base.paths import bundled_encounters, bundled_parties
from affray.base.text import clean, closest, fold, is_plural_of
from affray.encounter.bestiary import Pick, all_picks, bundled_picks, nearby_files, quick_reading
from affray.encounter.reader import empty_encounter
from affray.fight.state import Combatant, Fight
from affray.history.find_file import LAST, newest_save
from affray.ruleset.registry import load_rules
from affray.views.combatants import CombatantViews
from affray.views.model import CombatantView
from affray.views.visibility import GM


class Pickable(Struct, frozen=True):
    name: str
    source: str
    """For a foe, the file that they are in. For a file, the name that opens it."""
    detail: str = ""
    combatants: tuple[CombatantView, ...] = ()
    """Those whose sheets the preview shows."""


def foes_to_pick(rules: str, folder: Path | None, but: Path | None = None) -> list[Pickable]:
    """With no folder, only the bundled bestiary is read."""
    picks = bundled_picks(rules) if folder is None else all_picks(rules, folder, but)
    return [Pickable(one.name, one.source, _rank(one), views_of([_as_picked(one)], rules)) for one in picks]


def _as_picked(pick: Pick) -> Combatant:
    return replace(pick.combatant, name=pick.name, at=None)


def _rank(pick: Pick) -> str:
    """A foe's notes may start with a word such as `Boss.`"""
    found = re.match(r"(\w+)\.", pick.combatant.notes)
    return found[1].lower() if found else ""


def views_of(combatants: Iterable[Combatant], rules: str) -> tuple[CombatantView, ...]:
    views, fight = CombatantViews(load_rules(rules), GM), Fight.opening(empty_encounter(rules))
    return tuple(views.alone(one, fight) for one in combatants)


def files_to_pick(rules: str | None, folder: Path, but: Path, with_heroes: bool) -> list[Pickable]:
    """List the folder's encounters, and then the bundled ones. With no `rules`, those of any game."""
    files = {str(path): path for path in nearby_files(folder, but)} | bundled_parties() | bundled_encounters()
    found = []
    for name, path in files.items():
        reading = quick_reading(path)
        if reading and (encounter := reading.encounter) and rules in (None, encounter.rules):
            shown = [one for one in encounter.combatants if one.hero or not with_heroes]
            if shown or not with_heroes:
                found.append(Pickable(encounter.title, name, encounter.rules, views_of(shown[:20], encounter.rules)))
    if with_heroes:
        try:
            found.append(Pickable("The newest save", LAST, clean(newest_save().stem)))
        except AffrayError:
            return found
    return found


def search(items: Sequence[Pickable], typed: str) -> list[Pickable]:
    """Return those that have every typed word: first by name, and then by their notes or specials."""
    words = typed.split()
    ranked = [(rank, place) for place, one in enumerate(items) if (rank := _match(one, typed, words)) is not None]
    if not ranked and (near := closest(typed, [one.name for one in items])):
        return [one for one in items if one.name == near]
    return [items[place] for _, place in sorted(ranked)]


def _match(item: Pickable, typed: str, words: list[str]) -> int | None:
    if not words or fold(typed) == fold(item.name) or is_plural_of(typed, item.name):
        return 0
    about = (
        text
        for one in item.combatants
        for text in (one.name, one.notes, *(f"{special.name} {special.does}" for special in one.specials))
    )
    for rank, text in enumerate((item.name, " ".join((item.name, item.source, item.detail, *about))), 1):
        theirs = re.findall(r"\w+", text)
        if all(any(fold(one).startswith(fold(word)) or is_plural_of(word, one) for one in theirs) for word in words):
            return rank
    return 3 if fold(typed) in fold(item.name) else None
