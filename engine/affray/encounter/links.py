"""The `then` of an encounter file, which links it to the encounters that may follow."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from affray.base import limits
from affray.base.paths import bundled_encounters, path_as_text, path_from_text, relative_path
from affray.base.text import quote_value
from affray.base.values import BadValue
from affray.encounter.file_names import advice_on_missing, is_file


def read_links(names: Sequence[str], beside: Path, warn: Callable[[str], object]) -> tuple[str, ...]:
    """Return each link as a save holds it. A missing file is only a warning, since it may not be written yet."""
    if len(names) > limits.LINKS:
        raise BadValue(f"`then` is limited to {limits.LINKS} encounters")
    bundled, links = bundled_encounters(), []
    for name in filter(None, names):
        path = Path(os.path.abspath(beside.parent / os.path.expanduser(name)))  # noqa: PTH100, PTH111 (never raise)
        if not is_file(path) and path.suffix.lower() != ".toml":
            path = Path(f"{path}.toml")
        same = bundled.get(path.stem)
        if same and (same.resolve() == path.resolve() if is_file(path) else name == path.stem):
            # A bundled encounter is linked by name, so that the link survives a new install.
            links.append(path.stem)
            continue
        if not is_file(path):
            warn(f"there is no file {quote_value(name)} to go on to; {advice_on_missing(path)}")
        links.append(path_as_text(path))
    return tuple(links)


def linked_path(link: str) -> Path:
    return bundled_encounters().get(link) or path_from_text(link)


def link_after_a_move(link: str, folder_then: Path | None, folder_now: Path) -> str:
    """Return where a save's link leads, given the folder that the save was made in and the one that it is in now.

    A save that does not say where it was made looks around itself first, since its folder may be a copy.
    """
    if link in bundled_encounters():
        return link
    path = path_from_text(link)
    guesses = [folder_now / relative_path(path, folder_then), path] if folder_then else []
    for folder in (folder_now, folder_now.parent):
        guesses += [folder / path.parent.name / path.name, folder / path.name]
    guesses += [path, Path(path.parent.name, path.name), Path(path.name)]
    return next((path_as_text(Path(os.path.abspath(one))) for one in guesses if is_file(one)), link)  # noqa: PTH100
