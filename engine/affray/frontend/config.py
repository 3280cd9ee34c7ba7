"""The user's settings for the app. Each mistake in the file gets a warning, and none stops a fight."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal

import platformdirs
from msgspec import Struct

from affray.base import limits
from affray.base.text import clean, quote_value
from affray.base.values import BadValue, Mistakes, one_of, read_table, yes_or_no
from affray.dice.seeded import DICE_MODES, DiceMode
from affray.encounter import toml_text
from affray.encounter.line_numbers import KeyLines

Theme = Literal["dark", "light", "terminal"]


class Config(Struct, frozen=True):
    theme: Theme = "dark"
    ascii: bool = False
    bell: bool = True
    dice: DiceMode = "auto"
    """Who rolls in a new fight, unless the GM says otherwise."""
    tips: bool | None = None
    """Whether to show tips. By default, only a user's first fight has them."""
    keys: dict[str, str] = {}
    """The keys that the user has chosen. Each is listed under the id of a built-in key, or under a command's verb."""


def config_path() -> Path:
    return Path(
        os.environ.get("AFFRAY_CONFIG") or platformdirs.user_config_path("affray", appauthor=False) / "config.toml"
    )


def read_config(warn: Callable[[str], object]) -> Config:
    path = config_path()
    if not path.exists() and "AFFRAY_CONFIG" not in os.environ:
        return Config()
    settings: dict[str, Any] = {}
    try:
        with path.open("rb") as stream:
            data = stream.read(limits.ENCOUNTER_BYTES)
        text = toml_text.fix_pasted_text(toml_text.decode(data, lambda notice: warn(clean(f"{path}: {notice}"))))
        table = toml_text.parse(text) if text.strip() else {}
    except OSError as error:
        warn(clean(f"{path}: the config cannot be read: {error.strerror}"))
        return Config()
    except toml_text.BadSyntax as error:
        warn(clean(f"{path}:{error.line or 1}: {error}"))
        return Config()
    for key, value in table.items():
        try:
            settings |= read_table({key: value}, _READERS)
        except Mistakes as mistakes:
            warn(clean(f"{path}:{KeyLines(text).of((key,))}: {mistakes}"))
    return Config(**settings)


def _read_keys(raw: object) -> dict[str, str]:
    if not isinstance(raw, dict) or not all(isinstance(key, str) and clean(key) for key in raw.values()):
        raise BadValue(f'is {quote_value(raw)}; write a table of quoted keys, such as `next = "space"`')
    return {clean(name).lower(): clean(key) for name, key in raw.items()}


_READERS = {
    "theme": one_of("dark", "light", "terminal"),
    "ascii": yes_or_no,
    "bell": yes_or_no,
    "dice": one_of(*DICE_MODES),
    "tips": yes_or_no,
    "keys": _read_keys,
}
