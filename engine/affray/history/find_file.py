"""Finds the encounter or the save that a typed name means."""

import os
from collections.abc import Iterable
from pathlib import Path

from affray.base.errors import AffrayError
from affray.base.paths import (
    SAVE_SUFFIX,
    bundled_encounters,
    bundled_parties,
    example_saves,
    names_in_folder,
    saves_folder,
)
from affray.base.text import closest, join_words
from affray.history.known_saves import known_saves
from affray.history.links import Campaigns

LAST = "last"
"""Wherever a save is named, this is the newest one, unless a file has that name."""


def find_file(name: str, other_names: Iterable[str] = ()) -> Path:
    """Return the file at this path, or else the bundled encounter or the save with this name.

    `other_names` are what else the caller accepts, which a misspelling may have meant.
    """
    path = Path(os.path.expanduser(name))  # noqa: PTH111 (Path.expanduser raises for an unknown user)
    bundled = bundled_encounters() | bundled_parties() | example_saves()
    guesses = [path, Path(f"{path}.toml"), bundled.get(name.lower().removesuffix(".toml").removesuffix(SAVE_SUFFIX))]
    guesses += [saves_folder() / path, saves_folder() / f"{path}{SAVE_SUFFIX}"]
    for guess in guesses:
        if guess and os.path.exists(guess) and not os.path.isdir(guess):  # noqa: PTH110, PTH112 (these never raise)
            return guess
    if name.lower() == LAST:
        return newest_save()
    nearby = {one.removesuffix(".toml"): one for one in names_in_folder("", (".toml",))[1] if one.endswith(".toml")}
    near = closest(name.removesuffix(".toml"), [*bundled, *other_names, *nearby])
    near = nearby.get(near or "", near)
    fix = f"did you mean `{near}`?" if near else f"give an encounter, a save, or one of {join_words(bundled)}"
    raise AffrayError(f"{name}: no such file; {fix}")


def newest_save() -> Path:
    """Return the save that was last played, or the latest fight of its campaign."""
    saves = known_saves(only_this_setting=True)
    if not saves:
        raise AffrayError(
            f"`{LAST}` is the newest save, and there is none in {saves_folder()}; if you moved yours, name one"
        )
    return Campaigns(saves).where_it_stands(saves[0]).path
