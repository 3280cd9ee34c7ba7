"""The plain data for choosing a fight, making a hero and going on to the next fight."""

from typing import Literal

from msgspec import Struct

from affray.fight.state import Setting
from affray.views.model import CombatantView


class Listing(Struct, frozen=True):
    """A save or an encounter on the home screen."""

    path: str
    title: str
    detail: str
    is_example: bool = False
    kind: Literal["", "party", "bestiary", "later"] = ""
    """What an encounter file is, if it is not a fight to start with. Another file leads to a `later` one."""
    rules: str = ""
    is_bundled: bool = False
    part: Literal["", "campaign", "fight"] = ""
    """A campaign has the path of the save at which it stands, and its fights are listed after it."""


class FormField(Struct, frozen=True):
    key: str
    label: str
    choices: tuple[Setting, ...]
    """With none, the field is free text."""
    value: Setting


class HeroForm(Struct, frozen=True):
    fields: tuple[FormField, ...]
    budgets: list[str]
    problems: list[str]
    line: str
    """The command that offers this hero to the GM."""


class Handover(Struct, frozen=True):
    """What `then` would do."""

    title: str
    notes: str
    party: tuple[CombatantView, ...]
    left_behind: str
    warnings: tuple[str, ...]
    returns: bool = False
    """Whether that fight has been begun, and would be taken up as it was left."""
