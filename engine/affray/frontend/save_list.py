"""The home screen's list of all saves, in which a save, its copies and damaged saves look different."""

import contextlib
import re
from collections import Counter, defaultdict
from datetime import datetime
from pathlib import Path

from msgspec.structs import replace

from affray.base import limits
from affray.base.errors import AffrayError
from affray.base.paths import example_saves
from affray.base.text import clean
from affray.fight.state import Fight
from affray.history.known_saves import KnownSave, known_saves, read_header
from affray.history.links import Campaigns
from affray.history.recovery import looks_damaged
from affray.history.save_file import read_save
from affray.views.between_fights import Listing

_BYTES_TO_CHECK = 32 * limits.MIB
"""Only this much of the newest saves is checked for damage, so that a large folder still lists at once."""
_LABEL_LENGTH = 13
"""A label of this length still shows in full on a screen of 80 columns."""
_YEAR_3000 = 32_503_680_000
_RECOVERED = re.compile("-recovered(?=(-[0-9]+)?$)")


def example_fights() -> list[Listing]:
    return [Listing(str(path), read_header(path).encounter.title, "example", True) for path in example_saves().values()]


def saved_fights() -> list[Listing]:
    """List every save, newest first. A campaign takes the place of its newest fight, and has its fights under it."""
    saves = known_saves()
    campaigns, bytes_left = Campaigns(saves), _BYTES_TO_CHECK
    groups = defaultdict[Path, list[tuple[KnownSave, bool]]](list)
    for save in saves:
        with contextlib.suppress(OSError, AffrayError):
            size = save.path.stat().st_size
            is_damaged = size <= bytes_left and looks_damaged(read_save(save.path))
            bytes_left -= size if size <= bytes_left else 0
            groups[campaigns.where_it_stands(save).path].append((save, is_damaged))
    heads, fights = [], []
    for stands_at, group in groups.items():
        group.sort(key=lambda one: _number(one[0]))
        fights.append(_told_apart([_listing(*one, in_a_list=True) for one in group]) if group[1:] else [])
        first = _listing(*group[0], in_a_list=False)
        latest = _when(max(save.written[0] for save, _ in group) / 1e6)
        heads.append(
            Listing(str(stands_at), f"Campaign: {first.title}", latest, part="campaign") if group[1:] else first
        )
    return [one for head, under in zip(_told_apart(heads), fights, strict=True) for one in (head, *under)]


def _number(save: KnownSave) -> int:
    return save.header.campaign.number if save.header and save.header.campaign else 1


def _listing(save: KnownSave, is_damaged: bool, in_a_list: bool) -> Listing:
    path, header = save.path, save.header
    if header is None:
        return Listing(str(path), clean(path.name), "cannot be opened")
    title, when = header.encounter.title, _when(save.written[0] / 1e6)
    detail = "damaged" if is_damaged else f"recovered {when}" if _RECOVERED.search(path.stem) else when
    if in_a_list:
        return Listing(str(path), f"{_number(save)}. {title}", detail, part="fight")
    if header.campaign:
        title = f"Fight {header.campaign.number}: {title}, from {header.campaign.first.title}"
    return Listing(str(path), title, detail)


def result_of(fight: Fight) -> str:
    fight = fight.before_camp or fight
    heroes = {one.side for one in fight.combatants if one.hero}
    up = fight.sides_up()
    if heroes and not heroes & up:
        return "lost"
    if heroes and up <= heroes and len(fight.combatants) > sum(one.hero for one in fight.combatants):
        return "explored" if fight.exploring else "won"
    return "camp" if fight.in_camp else "ended" if fight.ended else "unfinished"


def _told_apart(plain: list[Listing]) -> list[Listing]:
    """Where several saves have one title, put a part of each one's path before it."""
    titles = Counter(one.title for one in plain)
    listings = [_labeled(one, _chosen_name(one)) if titles[one.title] > 1 else one for one in plain]
    # Automatic names differ at their ends, which hold a date and time. In a copied folder, only the folder differs.
    for label in (_end_of_name, _end_of_folder):
        rows = Counter((one.title, one.detail) for one in listings)
        listings = [
            one if rows[one.title, one.detail] == 1 else _labeled(unlabeled, label(one))
            for one, unlabeled in zip(listings, plain, strict=True)
        ]
    return listings


def _end_of_name(listing: Listing) -> str:
    return _stem(listing)[-_LABEL_LENGTH:]


def _end_of_folder(listing: Listing) -> str:
    folder = Path(listing.path).absolute().parent
    return clean((folder.parent if folder.name == "saves" else folder).name)[-_LABEL_LENGTH:]


def _stem(listing: Listing) -> str:
    """Return the file's name without its suffix, and without `-recovered`, which the listing's detail shows."""
    return clean(_RECOVERED.sub("", Path(listing.path).stem))


def _chosen_name(listing: Listing) -> str:
    """Return what is left of the file's name without the title, date and time that Affray puts in a new name."""
    name = re.sub("^[-a-z0-9]+-[0-9]{8}-[0-9]{4}[-_ ]*", "", _stem(listing))
    if len(name) <= _LABEL_LENGTH:
        return name
    # A copy's name usually differs at its end, so the middle is left out.
    return f"{name[: _LABEL_LENGTH - 6]}…{name[-5:]}"


def _labeled(listing: Listing, label: str) -> Listing:
    """Put the label before the title, because the screen cuts off the end of a long title."""
    return replace(listing, title=f"{label}: {listing.title}") if label else listing


def _when(timestamp: float) -> str:
    then = datetime.fromtimestamp(min(max(timestamp, 0), _YEAR_3000))
    days = (datetime.now().date() - then.date()).days
    return {0: "today", 1: "yesterday"}.get(days, f"{then:%Y-%m-%d}") + f" {then:%H:%M}"
