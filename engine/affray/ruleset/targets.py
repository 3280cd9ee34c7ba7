"""Whom to act on: the combatant that a command names, or else a question."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, TypeVar

from msgspec.structs import replace

from affray.base.text import digit_keys
from affray.fight.health import health_of, maximum_of
from affray.fight.places import ANY_DISTANCE, out_of_reach, require_reach, squares_apart
from affray.fight.play import Fighter, Play
from affray.fight.questions import Odds, Option
from affray.fight.state import Combatant
from affray.language.words import Words

S = TypeVar("S")
T = TypeVar("T")

_MOST_WEIGHED = 6
"""How many kinds of target are compared to find the best, so that a crowd takes no longer than a few."""


def pick_target(
    actor: Fighter[S],
    words: Words,
    rule: str,
    verb: str,
    *,
    helping: bool = False,
    reach: int = 1,
    odds: Callable[[Fighter[S]], Odds] | None = None,
) -> Fighter[S]:
    """Take the combatant who is named next, or else ask. Enemies are listed first, or allies when `helping`."""
    if words:
        target = words.fighter(actor.play)
    else:
        targets = patients(actor, reach) if helping else opponents(actor, reach)
        options = target_options(actor, ((one, one) for one in targets), helping=helping, reach=reach, odds=odds)
        best = None if helping else partial(best_target, actor, options)
        target = actor.choose(rule, f"Whom does {actor.name} {verb}?", options, best=best)
    require_reach(actor, target, reach)
    return target


def _within_mind(actor: Fighter[S]) -> list[Fighter[S]]:
    """Return everyone in the order, and anyone else in the dungeon whom the actor can see."""
    aside = actor.play.fight.aside
    return [one for one in actor.play.present() if not aside or one.id not in aside or actor.sees(one)]


def opponents(actor: Fighter[S], reach: int = ANY_DISTANCE) -> list[Fighter[S]]:
    """Return everyone else who can be hit. Standing enemies in reach come first, and the hidden after the seen."""
    others = [one for one in _within_mind(actor) if one.id != actor.id and one.state in ("up", "down")]

    def rank(one: Fighter[S]) -> tuple[bool, bool, bool, bool, int]:
        return (
            one.is_ally_of(actor),
            one.state != "up",
            bool(out_of_reach(actor, one, reach)),
            one.combatant.hidden,
            one.id,
        )

    return sorted(others, key=rank)


def patients(actor: Fighter[S], reach: int = 1) -> list[Fighter[S]]:
    """Return the living, with allies first, and the worst hurt first among them."""

    def need(one: Fighter[S]) -> tuple[bool, bool, bool, float]:
        if not one.is_ally_of(actor):
            return True, False, False, 0
        health, maximum = health_of(one), maximum_of(one)
        return False, bool(out_of_reach(actor, one, reach)), one.state != "down", health / max(maximum, 1)

    return sorted((one for one in _within_mind(actor) if one.state != "dead"), key=need)


def keys_for(play: Play[S], listed: Sequence[Fighter[S]]) -> dict[str, str]:
    """Return their keys, by name. The hidden do not count, since a gap in the numbers would give them away."""
    if play.mode == "simulation":
        return {}
    roster = {one.name: one.is_hero for one in play.everyone() if not one.combatant.hidden}
    return digit_keys([one.name for one in listed], roster)


def target_options(
    actor: Fighter[S],
    targets: Iterable[tuple[Fighter[S], T]],
    *,
    helping: bool = False,
    reach: int = ANY_DISTANCE,
    words: Sequence[str] = ("",),
    group: str = "",
    odds: Callable[[T], Odds] | None = None,
    odds_are: str = "",
) -> list[Option[T]]:
    """Return one option for each target, in the order given. Any of `words` after the name picks a group's answer."""
    warning = _helping_warning if helping else _harming_warning
    listed = list(targets)
    keys = keys_for(actor.play, [target for target, _ in listed])
    options = []
    known: list[tuple[object, Odds]] = []

    def odds_against(target: Fighter[S], value: T, find: Callable[[T], Odds]) -> Odds:
        # On a map, a rule may read where each target stands.
        alike = likeness(actor, target), has_map and target.combatant.at
        if (same := next((found for like, found in known if like == alike), None)) is None:
            known.append((alike, same := find(value)))
        return same

    # A crowd has hundreds of options, and each answer of an action makes them again, so this loop is kept plain.
    endings = [f" {word}" if word else "" for word in words]
    more_endings, odds_are = endings[1:], odds_are or ("succeeds" if helping else "hit")
    has_map = bool(actor.play.fight.map)
    for target, value in listed:
        name, caution = target.name, warning(actor, target)
        if (has_map or target.combatant.aloft) and (too_far := out_of_reach(actor, target, reach)):
            caution = f"{caution}, {too_far}" if caution else too_far
        aliases = [name + endings[0]]
        for ending in more_endings:
            aliases += name + ending, f"target {name}{ending}"
        options.append(
            Option(
                f"target {aliases[0]}",
                value,
                label=name,
                key=keys.get(name, ""),
                warning=caution,
                group=group,
                aliases=tuple(aliases),
                about=target.id,
                is_target=True,
                odds=partial(odds_against, target, value, odds) if odds else None,
                odds_are=odds_are,
            )
        )
    return options if group else with_cancel_first(options)


def likeness(actor: Fighter[S], target: Fighter[S]) -> object:
    """Targets that are alike in these have the same odds."""
    one = target.combatant
    return one.sheet, one.conditions, one.immune, one.state, one.side, squares_apart(actor, target) > 1, _own(one)


def _own(one: Combatant) -> object:
    """Return what their reactions and standing modifiers depend on."""
    return (one.specials or one.items) and (one.specials, one.items, one.pools, one.has_reacted)


def best_target(actor: Fighter[S], options: Sequence[Option[Any]]) -> str:
    """Return the enemy in reach who would take the most harm, then the weakest. The hidden are a last resort."""
    play = actor.play

    def health(option: Option[Any]) -> int:
        return health_of(play.fighters[option.about or 0])

    fair = [one for one in options if one.is_target and not one.warning and not one.group]
    fair = [one for one in fair if not play.fight.combatants[one.about or 0].hidden] or fair
    kinds: list[object] = []
    weighed = []
    for option in sorted(fair, key=health):
        alike = likeness(actor, play.fighters[option.about or 0])
        if alike not in kinds and len(kinds) < _MOST_WEIGHED:
            kinds.append(alike)
            weighed.append(option)
    return likeliest(weighed) if len(weighed) > 1 else weighed[0].answer if weighed else ""


def likeliest(options: Iterable[Option[Any]]) -> str:
    """Return the answer with the best odds, or the first of equals."""
    rated = [(option.odds(), option.answer) for option in options if option.odds]
    return max(rated, key=lambda pair: (pair[0].mean, pair[0].hit or 0, pair[0].fells))[1] if rated else ""


def plain_options(fighters: list[Fighter[S]]) -> list[Option[Fighter[S]]]:
    """Return the options for a question about who acts, where nobody is friend or foe."""
    options = target_options(fighters[0], ((one, one) for one in fighters), helping=True)
    return [replace(option, warning="") for option in options]


def pick_actor(fighters: list[Fighter[S]], rule: str, title: str) -> Fighter[S]:
    """Ask which of these combatants does something. With only one, nobody is asked."""
    return fighters[0].choose(rule, title, plain_options(fighters))


def with_cancel_first(options: list[Option[T]]) -> list[Option[T]]:
    """If even the first target comes with a warning, Enter pressed from habit should choose nobody."""
    if not options or not options[0].warning or not options[0].is_target:
        return options
    # The table takes `cancel` itself, so no rule ever sees this value.
    return [Option("cancel", options[0].value, "Nobody"), *options]


def _harming_warning(actor: Fighter[S], target: Fighter[S]) -> str:
    if target.state == "down":
        return str(target.play.rules.health_rules.warning_when_down.format(name=target.name))
    return "an ally" if target.is_ally_of(actor) else ""


def _helping_warning(actor: Fighter[S], target: Fighter[S]) -> str:
    return "" if target.is_ally_of(actor) else "an enemy"
