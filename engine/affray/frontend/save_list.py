"""The home screen's list of all saves, in which a save, its copies and damaged saves look different."""

import contextlib
import re
from collections import Counter
from datetime import datetime
from pathlib import Path

from affray.base import limits
from affray.base.errors import AffrayError
from affray.base.paths import example_saves
from affray.base.text import clean
from affray.history.known_saves import KnownSave, known_saves, read_header
from affray.history.links import Campaigns
from affray.history.recovery import looks_damaged
from affray.history.save_file import read_save
from affray.views.model import Listing

_BYTES_TO_CHECK = 32 * limits.MIB
"""Only this much of the newest saves is checked for damage, so that a large folder still lists at once."""
_LABEL_LENGTH = 13
"""A label of this length still shows in full on a screen of 80 columns."""
_YEAR_3000 = 32_503_680_000
_RECOVERED = re.compile("-recovered(?=(-[0-9]+)?$)")


def example_fights() -> list[Listing]:
    return [Listing(str(path), read_header(path).encounter.title, "example", True) for path in example_saves().values()]


def saved_fights() -> list[Listing]:
    """List every save, newest first, except that the fight where a campaign stands comes before its earlier ones."""
    saves = known_saves()
    campaigns, bytes_left = Campaigns(saves), _BYTES_TO_CHECK
    stands_at = {one.path: campaigns.where_it_stands(one) for one in saves}
    ordered = {each.path: each for one in saves for each in (stands_at[one.path], one)}
    listings = []
    for save in ordered.values():
        with contextlib.suppress(OSError, AffrayError):
            size = save.path.stat().st_size
            is_damaged = size <= bytes_left and looks_damaged(read_save(save.path))
            bytes_left -= size if size <= bytes_left else 0
            listings.append(_listing(save, is_damaged, stands_at.get(save.path, save).path != save.path))
    return _told_apart(listings)


def _listing(save: KnownSave, is_damaged: bool, is_earlier: bool) -> Listing:
    path, header = save.path, save.header
    if header is None:
        return Listing(str(path), clean(path.name), "cannot be opened")
    title = header.encounter.title
    if header.campaign:
        title = f"Fight {header.campaign.number}: {title}, from {header.campaign.first.title}"
    if is_damaged:
        return Listing(str(path), title, "damaged")
    when = "earlier fight" if is_earlier else _when(save.written[0] / 1e6)
    return Listing(str(path), title, f"recovered {when}" if _RECOVERED.search(path.stem) else when)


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
    return Listing(listing.path, f"{label}: {listing.title}", listing.detail) if label else listing


def _when(timestamp: float) -> str:
    then = datetime.fromtimestamp(min(max(timestamp, 0), _YEAR_3000))
    days = (datetime.now().date() - then.date()).days
    return {0: "today", 1: "yesterday"}.get(days, f"{then:%Y-%m-%d}") + f" {then:%H:%M}"
