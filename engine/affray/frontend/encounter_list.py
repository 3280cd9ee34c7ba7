"""The home screen's list of encounter files, which tells fights from parties and bestiaries."""

from pathlib import Path
from typing import Literal

from msgspec.structs import replace

from affray.base.paths import bundled_encounters, bundled_parties, own_bestiary
from affray.base.text import clean, count_of
from affray.encounter.bestiary import quick_reading
from affray.encounter.large_files import LargeFile, large_file
from affray.encounter.links import linked_path
from affray.encounter.reader import rules_named_in
from affray.fight.state import Encounter
from affray.ruleset.registry import rule_set_names
from affray.views.between_fights import Listing

_NOT_ENCOUNTERS = ("pyproject.toml", "Cargo.toml")


def encounter_files(rules: str | None = None) -> list[Listing]:
    """List the files in `.` and `./encounters`, and then the bundled ones. With `rules`, only that game's fights."""
    bundled = [path.resolve() for path in (*bundled_encounters().values(), *bundled_parties().values())]
    nearby = sorted(path for pattern in ("*.toml", "encounters/*.toml") for path in Path().glob(pattern))
    own = [path for path in nearby if path.resolve() not in bundled and path.name not in _NOT_ENCOUNTERS]
    paths = [path for path in (*own, *map(own_bestiary, rule_set_names()), *bundled) if path.is_file()]
    if rules:
        paths = [path for path in paths if not large_bestiary(path) and rules_named_in(path) == rules]
    read = {path.resolve(): encounter for path in paths if not large_bestiary(path) and (encounter := _read(path))}
    later: set[Path] = set()
    for path in read:
        # In a loop of links, the file that is listed first stays a fight to start with.
        if path not in later:
            later.update(_reached_from(path, read)[1:])
    paths = _in_order_of_play(paths, read, later)
    return [replace(_listing(path, read, path.resolve() in later), is_bundled=path in bundled) for path in paths]


def _in_order_of_play(paths: list[Path], read: dict[Path, Encounter], later: set[Path]) -> list[Path]:
    """Each first fight is followed by those that it leads to."""
    listed = {path.resolve(): path for path in paths}
    firsts = [path for path in listed if path not in later]
    order = [one for first in firsts for one in _reached_from(first, read) if one == first or one in later]
    return [listed[path] for path in dict.fromkeys((*order, *listed)) if path in listed]


def large_bestiary(path: Path) -> LargeFile | None:
    """Reading one whole would keep the home screen waiting."""
    large = large_file(path)
    return large if large and large.has_only_foes else None


def _read(path: Path) -> Encounter | None:
    reading = quick_reading(path)
    return reading.encounter if reading and not reading.mistakes else None


def _reached_from(start: Path, read: dict[Path, Encounter], only_first_links: bool = False) -> list[Path]:
    reached = [start]
    for path in reached:
        links = read[path].then[: 1 if only_first_links else None] if path in read else ()
        reached += [found for link in links if (found := linked_path(link).resolve()) not in reached]
    return reached


def _listing(path: Path, read: dict[Path, Encounter], is_later: bool) -> Listing:
    if large := large_bestiary(path):
        return Listing(str(path), clean(path.name), f"bestiary, {large.rules}", kind="bestiary", rules=large.rules)
    encounter = read.get(path.resolve())
    if encounter is None:
        return Listing(str(path), clean(path.name), "has mistakes", kind="later" if is_later else "")
    kind = "later" if is_later else _kind(encounter)
    fights = len(_reached_from(path.resolve(), read, only_first_links=True))
    detail = f"{kind}, " if kind else f"{count_of(fights, 'fight')}, " if fights > 1 else ""
    return Listing(str(path), encounter.title, detail + encounter.rules, kind=kind, rules=encounter.rules)


def _kind(encounter: Encounter) -> Literal["", "party", "bestiary"]:
    """A file with only one side is a party or a bestiary, unless it has the makings of a fight."""
    everyone = encounter.combatants
    if len({one.side for one in everyone}) != 1 or encounter.map or encounter.events:
        return ""
    if any(one.hero for one in everyone):
        return "party"
    is_a_fight = encounter.then or encounter.notes or any(one.name != one.kind for one in everyone)
    return "" if is_a_fight else "bestiary"
