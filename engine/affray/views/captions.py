"""Words and labels that follow from a view, and are the same in a terminal and on a page."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from msgspec import Struct

from affray.base.text import count_of, quoted
from affray.views.model import CombatantView, View

_HEALTH_WHEN = {"unhurt": 1, "hurt": 0.7, "badly hurt": 0.3}


class Caption(Struct, frozen=True):
    word: str
    """The combatant's name, as it is typed in a command."""
    token: str
    health: float
    remarks: list[str]


class Captions(Struct, frozen=True):
    """A page is sent these with each view. They come from the view alone, so they can give nothing more away."""

    turn: str
    status: str
    is_up_to_them: bool
    names: dict[str, Caption]


def captions_of(view: View) -> Captions:
    tokens = token_labels(view.present)
    names = {
        one.name: Caption(quoted(one.name), tokens[one.name], round(health_share(one), 2), one.remarks())
        for one in view.present
    }
    return Captions(turn_title(view), turn_status(view), view.is_up_to_them, names)


def health_share(one: CombatantView) -> float:
    """Return how full their health is, from 0 to 1. A player sees only roughly how hurt a foe is."""
    if one.sheet is None:
        return _HEALTH_WHEN[one.hurt]
    return min(max(one.sheet.health / max(one.sheet.max_health, 1), 0), 1)


def token_labels(combatants: Sequence[CombatantView]) -> Mapping[str, str]:
    """Label Kira `Ki` and Bandit 2 `B2`. Two kinds never share a letter, while one of them has another to use."""
    return _labels_for(frozenset(one.name for one in combatants))


@lru_cache(maxsize=16)
def _labels_for(names: frozenset[str]) -> Mapping[str, str]:
    labels: dict[str, str] = {}
    letters: dict[str, str] = {}
    taken: set[str] = set()
    for name in sorted(names):
        kind, number = kind_and_number(name)
        own = [letter for letter in (*(word[0] for word in kind.upper().split()), *kind.upper()) if letter.isalpha()]
        if number and own:
            letter = letters.setdefault(kind, next((one for one in own if one not in letters.values()), own[0]))
            choices = [one + number for one in (letter, *own)]
        else:
            choices = [*(name[0] + letter for letter in name[1:] if letter != " "), name[0]]
        labels[name] = next((label for label in choices if label not in taken), choices[0])
        taken.add(labels[name])
    return labels


def kind_and_number(name: str) -> tuple[str, str]:
    kind, _, number = name.rpartition(" ")
    return (kind, number) if kind and number.isdigit() else (name, "")


def turn_title(view: View) -> str:
    if not view.has_turns:
        title = "Camp" if view.in_camp else "Exploring"
        return f"{title}: waiting for {view.waiting}" if view.waiting else title
    if view.ended:
        return "The fight has ended"
    if view.waiting and view.turn and view.turn != view.waiting:
        return f"{view.turn}'s turn: waiting for {view.waiting}"
    if view.waiting:
        return f"Waiting for {view.waiting}"
    return f"{view.turn}'s turn" if view.turn else "Nobody has the turn"


def turn_status(view: View) -> str:
    """Say which side is left, if the fight is decided. Otherwise, tell players and spectators who goes next."""
    if view.ended or (view.combatants and view.standing):
        return view.standing
    if view.attacks_left:
        return f"{count_of(view.attacks_left, 'attack')} left"
    names = [one.name for one in view.combatants if one.state == "up" or one.name == view.turn]
    if view.role == "gm" or view.turn not in names or len(names) < 2:
        return ""
    return f"next: {names[(names.index(view.turn) + 1) % len(names)]}"
