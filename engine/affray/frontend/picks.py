"""What a picker lists, and the search through it: foes from bestiaries, and encounters."""

import re
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import cached_property, lru_cache, partial
from pathlib import Path

from msgspec.structs import replace

from affray.base.errors import AffrayError
from affray.base.paths import bundled_encounters, bundled_parties
from affray.base.text import clean, closest, fold, singulars_of
from affray.declarations.combatants import takes
from affray.encounter.bestiary import (
    Pick,
    bundled_picks,
    nearby_files,
    picks_in,
    picks_of,
    quick_reading,
    sources_of_picks,
)
from affray.encounter.file_names import BESTIARY, OWN_BESTIARY
from affray.encounter.large_files import LargeFile, large_file
from affray.encounter.reader import empty_encounter, read_with_remarks
from affray.fight.state import Combatant, Fight
from affray.history.find_file import LAST, newest_save
from affray.ruleset.registry import load_rules
from affray.views.combatants import CombatantViews
from affray.views.model import CombatantView
from affray.views.visibility import GM

_CHALLENGE = re.compile(r"(?i)\b(?:cr|challenge) ?([0-9]+(?:/[1-9]|\.[0-9]+)?)?(?:-([0-9]+(?:/[1-9])?)?|/)?(?!\S)")


class Pickable:
    def __init__(
        self, name: str, source: str, detail: str = "", combatants: Callable[[], Sequence[CombatantView]] = tuple
    ) -> None:
        """`source` is the file that a foe is in, or the name that opens a file. `combatants` are in the preview."""
        self.name, self.source, self.detail, self._combatants = name, source, detail, combatants
        self.type = self.challenge = ""

    @cached_property
    def combatants(self) -> Sequence[CombatantView]:
        return self._combatants()

    @cached_property
    def about(self) -> str:
        """All else that a search looks through, in lower case."""
        texts = ((one.name, one.notes, *(f"{it.name} {it.does}" for it in one.specials)) for one in self.combatants)
        return " ".join(map(" ".join, texts)).lower()

    @cached_property
    def words(self) -> tuple[str, str, str]:
        """The folded name; its words; and those of the heading too. Each word has a space on both sides."""
        name = _folded_words(self.name)
        return fold(self.name), f"{name} ", f"{name}{_folded_words(f'{self.source} {self.type} {self.detail}')} "


@lru_cache(maxsize=8192)
def _folded_words(text: str) -> str:
    return "".join(f" {fold(word)}" for word in re.findall(r"\w+", text))


def foes_to_pick(rules: str, folder: Path | None, but: Path | None = None) -> list[Pickable]:
    """With no folder, only the bundled bestiary is read. A folder's foe who is also in a bestiary is listed once."""
    if folder is None:
        return [_pickable(one, rules) for one in bundled_picks(rules)]
    found, seen = list[Pickable](), set[object]()
    for source, path in sources_of_picks(rules, folder, but).items():
        if large := large_file(path):
            kept = {one.name for one in found if one.source == OWN_BESTIARY}
            found += (one for one in _in_a_large_file(large, path, source, rules) if one.name not in kept)
            continue
        for one in picks_in(path, source, rules):
            alike = fold(one.name), repr(one.combatant.sheet)
            if source in (BESTIARY, OWN_BESTIARY) or alike not in seen:
                found.append(_pickable(one, rules))
            seen.add(alike)
    return found


def _pickable(pick: Pick, rules: str) -> Pickable:
    item = Pickable(pick.name, pick.source, _rank(pick), partial(views_of, [_as_picked(pick)], rules))
    return _with_its_kind(item, *(str(getattr(pick.combatant.sheet, key, "")) for key in ("type", "challenge")))


def _with_its_kind(item: Pickable, kind: str, challenge: str) -> Pickable:
    item.type, item.challenge, item.detail = kind, challenge, f"CR {challenge}" if challenge else item.detail
    return item


@lru_cache(maxsize=4)
def _in_a_large_file(large: LargeFile, path: Path, source: str, rules: str) -> list[Pickable]:
    """Only a foe who is shown is read."""

    def sheets(name: str) -> Sequence[CombatantView]:
        reading = read_with_remarks(path, unsaved={path: large.with_only(name) or ""}, rehearse=False)
        picks = (one for one in picks_of(reading, source, rules) if fold(one.name) == fold(name))
        return views_of(map(_as_picked, picks), rules)

    found = []
    for entry in large.entries.values() if takes(rules, large.rules) else ():
        if (name := large.value(entry, "name")) and (source == OWN_BESTIARY or large.value(entry, "hero") != "true"):
            item = Pickable(name, source, "", partial(sheets, name))
            item.about = large.text_of(entry).lower()
            found.append(_with_its_kind(item, large.value(entry, "type"), large.value(entry, "challenge")))
    return found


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
                found.append(
                    Pickable(encounter.title, name, encounter.rules, partial(views_of, shown[:20], encounter.rules))
                )
    if with_heroes:
        try:
            found.append(Pickable("The newest save", LAST, clean(newest_save().stem)))
        except AffrayError:
            return found
    return found


def search(items: Sequence[Pickable], typed: str) -> list[Pickable]:
    """Return those that have every typed word: first by name, then by type, and then by their notes or specials.

    `cr 2` or `cr 1/2-3` keeps those of that challenge.
    """
    if (wanted := _CHALLENGE.search(typed)) and any(one.challenge for one in items):
        least = _number(wanted[1] or "0")
        most = _number(wanted[2] or (wanted[1] if wanted[1] and "-" not in wanted[0] else "99"))
        items = [one for one in items if one.challenge and least <= _number(one.challenge) <= most]
        typed = _CHALLENGE.sub("", typed).strip()
    if not (words := [word for word in re.findall(r"\w+", typed.lower()) if fold(word)]):
        return [] if typed else list(items)
    whole = {fold(one) for one in (typed, *singulars_of(typed))}
    starts = [(f" {fold(word)}", *(f" {fold(one)} " for one in singulars_of(word))) for word in words]
    ranks: list[list[Pickable]] = [[], [], [], [], []]
    for item in items:
        if (rank := _rank_of(item, whole, words, starts)) is not None:
            ranks[rank].append(item)
    if not any(ranks) and (
        near := closest(typed, [one.name for one in items if one.name[:1].lower() == typed[:1].lower()])
    ):
        return [one for one in items if one.name == near]
    # Whoever searches for a type does not want everyone whose notes mention it.
    is_a_type = any(f" {fold(words[0])} " in f"{_folded_words(one.type)} " for one in ranks[2])
    return [item for rank in ranks[: 3 if is_a_type else None] for item in rank]


@lru_cache(maxsize=256)
def _number(text: str) -> float:
    try:
        return float(Fraction(text))
    except (ValueError, ZeroDivisionError):
        return -1


def _rank_of(item: Pickable, whole: set[str], words: list[str], starts: list[tuple[str, ...]]) -> int | None:
    (joined, name, heading), rank = item.words, 1
    if joined in whole:
        return 0
    for word, forms in zip(words, starts, strict=True):
        if any(map(heading.__contains__, forms)):
            rank = max(rank, 1 if any(map(name.__contains__, forms)) else 2)
        elif word in item.about and re.search(rf"{word}(?<!\w{word})", item.about):
            rank = 3
        else:
            return 4 if any(map(joined.__contains__, whole)) else None
    return rank
