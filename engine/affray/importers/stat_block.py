"""A monster as every format is reduced to: its printed fields, and each ability's printed sentences."""

import re
import unicodedata
from typing import Literal

from msgspec import Struct

from affray.base.text import clean

MONSTER_RULES = "5e"
Section = Literal["trait", "action", "bonus", "reaction", "legendary"]
STATS = ("str", "dex", "con", "int", "wis", "cha")
_LOOK_ALIKES = str.maketrans(dict.fromkeys("−–‐‑", "-") | {"’": "'", "‘": "'", "\u00ad": ""})


class BrokenMonster(Exception):
    """Its message says what is missing."""


class Ability(Struct, frozen=True):
    section: Section
    name: str
    """With any limit in brackets, as in `Breath (Recharge 5-6)`."""
    text: str


class StatBlock(Struct):
    name: str
    kind: str = ""
    """The line under the name, as in `Large giant, chaotic evil`."""
    fields: dict[str, str] = {}
    """Each printed line by its label in lower case, such as `armor class` or `skills`."""
    scores: dict[str, int] = {}
    abilities: list[Ability] = []
    is_hero: bool = False


def plain(value: object) -> str:
    """Return text on one line, with ordinary dashes and apostrophes, and no emphasis."""
    text = unicodedata.normalize("NFKC", "" if value is None else str(value)).translate(_LOOK_ALIKES)
    return clean(" ".join(re.sub(r"\*+|(?<!\w)_+|_+(?!\w)", "", text).split()))
