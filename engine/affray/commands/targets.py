"""Whom to act on: the combatant that a command names, or else a question."""

from collections.abc import Iterable
from typing import TypeVar

from msgspec.structs import replace

from affray.commands.words import Words
from affray.fight.places import ANY_DISTANCE, out_of_reach, require_reach
from affray.fight.play import Fighter
from affray.fight.questions import Option

S = TypeVar("S")
T = TypeVar("T")


def pick_target(
    actor: Fighter[S], words: Words, rule: str, verb: str, *, helping: bool = False, reach: int = 1
) -> Fighter[S]:
    """The combatant named next. If no words are left, it asks, with enemies first, or when `helping` allies."""
    if words:
        target = words.fighter(actor.play)
    else:
        targets = patients(actor, reach) if helping else opponents(actor, reach)
        options = target_options(actor, ((one, one) for one in targets), helping=helping, reach=reach)
        target = actor.choose(rule, f"Whom does {actor.name} {verb}?", options)
    require_reach(actor, target, reach)
    return target


def opponents(actor: Fighter[S], reach: int = ANY_DISTANCE) -> list[Fighter[S]]:
    """Everyone else who is there to be hit: enemies who are up and in reach first, and the hidden after the seen."""
    others = [one for one in actor.play.everyone() if one.id != actor.id and one.state in ("up", "down")]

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
    """The living: allies first, and of them the worst hurt."""
    play = actor.play

    def need(one: Fighter[S]) -> tuple[bool, bool, bool, float]:
        if not one.is_ally_of(actor):
            return True, False, False, 0
        sheet = play.rules.draw_sheet(one.sheet, play.fight.house_rules)
        return (
            False,
            bool(out_of_reach(actor, one, reach)),
            one.state != "down",
            sheet.health / max(sheet.max_health, 1),
        )

    return sorted((one for one in play.everyone() if one.state != "dead"), key=need)


def target_options(
    actor: Fighter[S],
    targets: Iterable[tuple[Fighter[S], T]],
    *,
    helping: bool = False,
    reach: int = ANY_DISTANCE,
    word: str = "",
    group: str = "",
) -> list[Option[T]]:
    """One option a target, in the order given. A `word` after the name tells a group's answers apart."""
    warning = _helping_warning if helping else _harming_warning
    listed = list(targets)
    keys = _digit_keys([target.name for target, _ in listed])
    options = []
    for target, value in listed:
        spelling = f"{target.name} {word}".strip()
        options.append(
            Option(
                f"target {spelling}",
                value,
                label=target.name,
                key=keys.get(target.name, ""),
                warning=", ".join(filter(None, (warning(actor, target), out_of_reach(actor, target, reach)))),
                group=group,
                aliases=(spelling,),
                about=target.id,
                is_target=True,
            )
        )
    return options if group else with_a_way_out(options)


def plain_options(fighters: list[Fighter[S]]) -> list[Option[Fighter[S]]]:
    """For a question about who acts, where nobody is friend or foe."""
    options = target_options(fighters[0], ((one, one) for one in fighters), helping=True)
    return [replace(option, warning="") for option in options]


def with_a_way_out(options: list[Option[T]]) -> list[Option[T]]:
    """If even the first target comes with a warning, Enter pressed from habit should choose nobody."""
    if not options or not options[0].warning or not options[0].is_target:
        return options
    # The table takes `cancel` itself, so no rule ever sees this value.
    return [Option("cancel", options[0].value, "Nobody"), *options]


def _digit_keys(names: list[str]) -> dict[str, str]:
    """For the first nine. `Bandit 3` gets the key 3, because that is what the hand presses on hearing the name."""
    free, keys = list("123456789"), {}
    for name in names[:9]:
        if (digit := name.rpartition(" ")[2]) in free:
            keys[name] = digit
            free.remove(digit)
    return keys | dict(zip((name for name in names if name not in keys), free, strict=False))


def _harming_warning(actor: Fighter[S], target: Fighter[S]) -> str:
    if target.state == "down":
        return f"a blow will kill {target.name}"
    return "an ally" if target.is_ally_of(actor) else ""


def _helping_warning(actor: Fighter[S], target: Fighter[S]) -> str:
    return "" if target.is_ally_of(actor) else "an enemy"


def require_attackable(attacker: Fighter[S], target: Fighter[S]) -> None:
    attacker.play.require(target.id != attacker.id, f"{attacker.name} would be attacking themselves")
    attacker.play.require(target.state != "out", f"{target.name} is out of the fight")


def finish_off(attacker: Fighter[S], target: Fighter[S], rule: str) -> None:
    """An attack on someone who is down, under a rule that asks no dice for it."""
    if target.state == "dead":
        attacker.play.tell("T3", attacker, " attacks ", target, ", who is already dead")
        return
    target.become("dead")
    attacker.play.tell(rule, attacker, " kills ", target, ", who lay helpless", tone="grave")
