"""The links between the saves of a campaign."""

import contextlib
from collections.abc import Callable
from pathlib import Path

from affray.base import limits
from affray.base.errors import AffrayError
from affray.base.text import clean
from affray.encounter.party import identities
from affray.history import codec
from affray.history.records import Header, Link
from affray.history.save_file import read_save
from affray.history.tree import History


def link_to(header: Header, save: Path | None, beside: Path | None) -> Link:
    """A save in the same folder is linked by name alone, so that the folder can be moved."""
    is_beside = save is not None and beside is not None and save.parent == beside.parent
    return Link("" if save is None else save.name if is_beside else str(save), header.id, header.encounter.title)


def read_header(path: Path) -> Header:
    with path.open("rb") as stream:
        first_line = stream.readline(4 * limits.ENCOUNTER_BYTES)
        # An editor may have spread the header over several lines, or changed the line ends or the encoding.
        if not (first_line.startswith(b'{"') and first_line.endswith(b"}\n")):
            first_line = codec.as_written(first_line + stream.read(4 * limits.ENCOUNTER_BYTES)).partition(b"\n")[0]
    return codec.decode_header(first_line, path.name)


def linked_save(link: Link | None, beside: Path) -> Path | None:
    """Return the save that the link names, if it is there."""
    if link and link.file:
        with contextlib.suppress(OSError, AffrayError):
            path = beside.parent / link.file
            if path.is_file() and read_header(path).id == link.id:
                return path
    return None


def _history(path: Path) -> History:
    return codec.decode(read_save(path), clean(str(path))).history


def where_it_stopped(save: Path) -> Path:
    """Return the save of the fight at which the campaign's table was last."""
    seen = {save.resolve()}
    while (following := linked_save(_history(save).left_for, save)) and following.resolve() not in seen:
        save = following
        seen.add(save.resolve())
    return save


def fights_up_to(history: History, save: Path | None, warn: Callable[[str], object]) -> list[History]:
    """Return the fights that led to this one, and this one last."""
    fights = [history]
    while (campaign := fights[0].header.campaign) and len(fights) < limits.CAMPAIGN:
        save = save and linked_save(campaign.previous, save)
        if save is None:
            warn(f"The save of {campaign.previous.title} is missing, so the story starts after it")
            break
        fights.insert(0, _history(save))
    return fights


def table_name(header: Header, save: Path | None) -> str:
    """A campaign's table keeps the name of its first save, so that screens find it again after any restart."""
    first = header.campaign and header.campaign.first.file
    return Path(first).stem if first else save.stem if save else "table"


def heroes_in(history: History) -> dict[int, str]:
    """Return, by id, the identity that each hero keeps through the campaign."""
    return identities(history.head.fight, history.header.id)
