"""The heroes whom the GM can give to a player, for the menus that seat one."""

from collections.abc import Sequence
from typing import NamedTuple

from affray.base.text import join_words
from affray.views.attendance import SeatHolder
from affray.views.model import View


class HeroChoice(NamedTuple):
    name: str
    label: str
    is_free: bool
    """Whether the hero may be the marked answer: alive, no secret, and played by nobody else."""


def hero_choices(view: View, others: Sequence[SeatHolder]) -> list[HeroChoice]:
    choices = []
    for hero in (one for one in view.combatants if one.hero):
        players = join_words((one.user for one in others if hero.name in one.plays), "and")
        label = f"Shares {hero.name} with {players}" if players else f"Plays {hero.name}"
        remark = " (dead)" if hero.state == "dead" else " (hidden)" if hero.hidden and not hero.arrives else ""
        choices.append(HeroChoice(hero.name, label + remark, not (players or remark)))
    return choices
