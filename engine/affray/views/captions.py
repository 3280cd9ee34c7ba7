"""Words and labels that follow from a view, and are the same in a terminal and on a page."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from msgspec import Struct

from affray.base.text import count_of, join_words, quoted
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
    hero_note: str


def captions_of(view: View) -> Captions:
    tokens = token_labels(view.present)
    names = {
        one.name: Caption(quoted(one.name), tokens[one.name], round(health_share(one), 2), one.remarks())
        for one in view.present
    }
    return Captions(turn_title(view), turn_status(view), view.is_up_to_them, names, hero_note(view))


def hero_note(view: View) -> str:
    """Tell a player why they have nobody to play."""
    if view.offers and view.role != "gm":
        return f"The GM has yet to answer about {view.offers[0].hero.name}."
    if view.lacks_a_hero:
        return "You have no hero in this fight. Make one, and the GM can let them in."
    own = [one for one in view.present if one.name in view.own]
    if own and all(one.state == "dead" for one in own):
        return f"{join_words(view.own, 'and')} {'are' if own[1:] else 'is'} dead. You can make a new hero."
    return ""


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
    waiting = join_words(view.awaited, "and", 6) or view.waiting
    if view.waiting in view.own and not view.question:
        return f"The GM is playing {view.waiting}"
    if not view.has_turns:
        title = "Camp" if view.in_camp else "Exploring"
        return f"{title}: waiting for {waiting}" if waiting else title
    if view.ended:
        return "The fight has ended"
    if waiting and view.turn and view.turn != waiting:
        return f"{view.turn}'s turn: waiting for {waiting}"
    if waiting:
        return f"Waiting for {waiting}"
    return f"{view.turn}'s turn" if view.turn else "Nobody has the turn"


def turn_status(view: View) -> str:
    """Say which side is left, if the fight is decided. Otherwise, tell players and spectators who goes next."""
    if view.ended or (view.combatants and view.standing):
        return view.standing
    if view.attacks_left:
        return f"{count_of(view.attacks_left, 'attack')} left"
    return f"next: {view.up_next}" if view.up_next and view.role != "gm" else ""
