"""The home screen's list of saves, in which a save, its copies and damaged saves all look different."""

import contextlib
import re
from collections import Counter
from datetime import datetime
from pathlib import Path

from affray.base import limits
from affray.base.errors import AffrayError
from affray.base.paths import SAVE_SUFFIX, example_saves, saves_folder, slug
from affray.base.text import clean
from affray.history.links import read_header
from affray.history.records import Header
from affray.history.recovery import looks_damaged
from affray.history.save_file import read_save
from affray.views.model import Listing

_BYTES_TO_CHECK = 32 * limits.MIB
"""Only this much of the newest saves is checked for damage, so that a large folder still lists at once."""
_LABEL_LENGTH = 13
"""A label of this length still shows in full on a screen of 80 columns."""
_RECOVERED = re.compile("-recovered(?=(-[0-9]+)?$)")


def example_fights() -> list[Listing]:
    return [Listing(str(path), read_header(path).encounter.title, "example", True) for path in example_saves().values()]


def saved_fights() -> list[Listing]:
    """List the saves, newest first. Where several have the same title, each title begins with its file's name."""
    plain = _plain_listings()
    titles = Counter(one.title for one in plain)
    labeled = [_labeled(one, _chosen_name(one)) if titles[one.title] > 1 else one for one in plain]
    rows = Counter((one.title, one.detail) for one in labeled)
    # Saves with automatic names may still look alike. Those names differ at their ends, which hold a date and time.
    return [
        one if rows[one.title, one.detail] == 1 else _labeled(unlabeled, _stem(one)[-_LABEL_LENGTH:])
        for one, unlabeled in zip(labeled, plain, strict=True)
    ]


def _plain_listings() -> list[Listing]:
    files = []
    for path in saves_folder().glob(f"*{SAVE_SUFFIX}"):
        with contextlib.suppress(OSError):
            if path.is_file():
                status = path.stat()
                files.append((status.st_mtime, status.st_size, path))
    listings, bytes_left = [], _BYTES_TO_CHECK
    campaigns: set[tuple[str, str]] = set()
    for changed, size, path in sorted(files, reverse=True):
        try:
            header = _header(path)
        except OSError:
            continue
        # A campaign is one line, for the fight where it stopped, which is the newest of its saves.
        if header and (campaign := _campaign_of(header, path)) in campaigns:
            continue
        if header:
            campaigns.add(campaign)
        check_for_damage = size <= bytes_left
        if check_for_damage:
            bytes_left -= size
        with contextlib.suppress(OSError, AffrayError):
            listings.append(_listing(path, header, changed, check_for_damage))
    return listings


def _campaign_of(header: Header, path: Path) -> tuple[str, str]:
    """Return the name and id of the campaign's first save. A copy of a save has another name, so it is listed too."""
    return (
        (Path(header.campaign.first.file).name, header.campaign.first.id) if header.campaign else (path.name, header.id)
    )


def _listing(path: Path, header: Header | None, changed: float, check_for_damage: bool) -> Listing:
    if header is None:
        return Listing(str(path), clean(path.name), "cannot be opened")
    title = header.encounter.title
    if header.campaign:
        title = f"Fight {header.campaign.number}: {title}, from {header.campaign.first.title}"
    if check_for_damage and looks_damaged(read_save(path)):
        return Listing(str(path), title, "damaged")
    if _RECOVERED.search(path.stem):
        return Listing(str(path), title, f"recovered {_when(changed)}")
    return Listing(str(path), title, _when(changed))


def _header(path: Path) -> Header | None:
    try:
        return read_header(path)
    except AffrayError:
        return None


def _stem(listing: Listing) -> str:
    """Return the file's name without its suffix, and without `-recovered`, which the listing's detail shows."""
    return clean(_RECOVERED.sub("", Path(listing.path).stem))


def _chosen_name(listing: Listing) -> str:
    """Return what is left of the file's name without the title, date and time that Affray puts in a new name."""
    name = re.sub(f"^{slug(listing.title)}-[0-9]{{8}}-[0-9]{{4}}[-_ ]*", "", _stem(listing))
    if len(name) <= _LABEL_LENGTH:
        return name
    # A copy's name usually differs at its end, so the middle is left out.
    return f"{name[: _LABEL_LENGTH - 6]}…{name[-5:]}"


def _labeled(listing: Listing, label: str) -> Listing:
    """Put the label before the title, because the screen cuts off the end of a long title."""
    return Listing(listing.path, f"{label}: {listing.title}", listing.detail) if label else listing


def _when(timestamp: float) -> str:
    then = datetime.fromtimestamp(timestamp)
    days = (datetime.now().date() - then.date()).days
    return {0: "today", 1: "yesterday"}.get(days, f"{then:%Y-%m-%d}") + f" {then:%H:%M}"
