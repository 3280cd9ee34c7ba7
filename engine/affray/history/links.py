"""How the fights of a campaign find one another.

A link names a fight by its id. A renamed, copied or recovered save has the same id, so the link leads to whichever of
those files holds the real play.

That file is picked by the times of the last records, since a copy of a folder loses the files' own times.
"""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path

from affray.base import limits
from affray.base.text import clean
from affray.encounter.party import identities
from affray.history import codec
from affray.history.known_saves import KnownSave, known_saves, look_at
from affray.history.records import Header, Link
from affray.history.save_file import read_save
from affray.history.tree import History


def link_to(header: Header, save: Path | None, beside: Path | None) -> Link:
    """A save in the same folder is linked by name alone, so that the folder can be moved."""
    is_beside = save is not None and beside is not None and save.parent == beside.parent
    return Link(
        clean("" if save is None else save.name if is_beside else save.as_posix()), header.id, header.encounter.title
    )


class Campaigns:
    """Follows links among some saves."""

    def __init__(self, saves: Iterable[KnownSave]) -> None:
        self._saves_of: defaultdict[str, list[KnownSave]] = defaultdict(list)
        for one in saves:
            self._saves_of[one.id].append(one)
        self._folder = cache(os.path.realpath)

    @classmethod
    def around(cls, save: Path) -> "Campaigns":
        return cls(known_saves(save, save.parent))

    def later(self, link: Link, save: Path, own_id: str) -> KnownSave | None:
        """Return the save in which the linked fight was last played. Of equal copies, it is the one that is named."""
        found = self._candidates(link, save, own_id)
        return max(found, key=lambda one: (one.written[0], _is_named(one, link), one.written), default=None)

    def earlier(self, link: Link, save: Path, own_id: str) -> KnownSave | None:
        """Like `later`, but a save that still leads here comes before a copy that has been played another way."""

        def rank(one: KnownSave) -> tuple[object, ...]:
            return bool(one.went_on and one.went_on.id == own_id), one.written[0], _is_named(one, link), one.written

        return max(self._candidates(link, save, own_id), key=rank, default=None)

    def _candidates(self, link: Link, save: Path, own_id: str) -> list[KnownSave]:
        found = self._saves_of[link.id]
        if not found and (named := look_at(save.parent / link.file)) and named.id == link.id:
            return [named]
        # Another folder that has both fights is a copy of the campaign, which is played apart from this one.
        copies = {self._folder(one.folder) for one in self._saves_of[own_id]} - {self._folder(save.parent)}
        return [one for one in found if self._folder(one.folder) not in copies] or found

    def where_it_stands(self, save: KnownSave) -> KnownSave:
        """Return the latest fight that follows this one. Going back only to look does not change it."""
        seen = {save.id}
        while save.went_on and (later := self.later(save.went_on, save.path, save.id)) and later.id not in seen:
            save = later
            seen.add(save.id)
        return save


def _is_named(save: KnownSave, link: Link) -> bool:
    return save.path.name == link.file.rpartition("/")[2]


def where_it_stands(save: Path) -> Path:
    """Return the save of the latest fight of this save's campaign."""
    known = look_at(save)
    return Campaigns.around(save).where_it_stands(known).path if known and known.went_on else save


def fights_up_to(
    history: History, save: Path | None, warn: Callable[[str], object], most: int = limits.CAMPAIGN
) -> list[History]:
    """Return the fights that led to this one, and this one last."""
    fights = [history]
    campaigns = Campaigns.around(save) if save and history.header.campaign else Campaigns(())
    while campaign := fights[0].header.campaign:
        earlier = campaigns.earlier(campaign.previous, save, fights[0].header.id) if save else None
        if earlier is None or len(fights) == most:
            cause = f"A story is limited to {most} fights" if earlier else "Its save is missing"
            warn(f"The story starts after {campaign.previous.title}. {cause}")
            break
        save = earlier.path
        fights.insert(0, codec.decode(read_save(save), clean(str(save))).history)
    return fights


def table_name(header: Header, save: Path | None) -> str:
    """A campaign's table keeps the name of its first save, so that screens find it again after any restart."""
    first = header.campaign and header.campaign.first.file
    return Path(first).stem if first else save.stem if save else "table"


def heroes_in(history: History) -> dict[int, str]:
    """Return, by id, the identity that each hero keeps through the campaign."""
    return identities(history.head.fight, history.header.id)
