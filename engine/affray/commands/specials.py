"""The `use` command, which offers a combatant's specials and their game's own, such as powers."""

from functools import partial
from typing import Any

from msgspec.structs import replace

from affray.base.errors import Refused
from affray.base.text import quoted
from affray.effects.dispatcher import dispatcher_of
from affray.effects.specials import WrittenSpecial, specials_of
from affray.fight.play import Fighter, Play
from affray.fight.questions import Option
from affray.fight.speed import movement_left, spend_movement
from affray.fight.state import STEPS, Step
from affray.fight.turns import is_between_attacks, is_open, use_step, why_closed
from affray.language.words import Words
from affray.ruleset import routine
from affray.ruleset.command import Command, names
from affray.ruleset.rule_set import rules_of
from affray.ruleset.special import Special


def _use(play: Play[Any], words: Words) -> None:
    who = play.actor
    specials = specials_of(who)
    # The GM may have anyone use a reaction without its moment.
    reactions = [WrittenSpecial(one) for one in who.combatant.effects if one.is_offered and not play.by_a_player]
    specials += reactions if words else ()
    if not specials:
        by_hand = f"; name a reaction to use it now, as in `use {quoted(reactions[0].name)}`" if reactions else ""
        raise Refused(f"{who.name} has no specials or powers to use{by_hand}")
    by_name = {special.name: special for special in reversed(specials)}
    if words:
        special = by_name[words.choice(f"a {specials[0].noun} of {who.name}'s", reversed(by_name))]
    else:
        special = _ask_which(who, specials)
    if not words.copy().whole_name(play):
        words.keyword("on", "at", "against")
    is_an_attack = bool(routine.length_with(who.combatant, special.name, is_a_special=True))
    if step := _step_of(special):
        use_step(play, step, to_attack=is_an_attack)
    if step == "move":
        spend_movement(who, movement_left(who))
    if special in reactions and special.step == "reaction":
        play.require(not who.combatant.has_reacted, f"{who.name} has used their reaction")
    if is_an_attack:
        routine.take(who, special.name, is_a_special=True)
    problem = special.problem(who)
    play.require(not problem, problem)
    targets = special.aim(who, words)
    special.pay(who, targets)
    dispatcher_of(play).act(special.name, who, partial(special.resolve, who, targets))


def _step_of(special: Special[Any]) -> Step | None:
    return next((one for one in STEPS if one == special.step), None)


def _ask_which(who: Fighter[Any], specials: list[Special[Any]]) -> Special[Any]:
    options, usable = list[Option[Special[Any]]](), []
    for place, special in enumerate(specials, 1):
        name, warning, key = special.name, special.caution(who), str(place) if place < 10 else ""
        is_in_time = not (step := _step_of(special)) or is_open(who.play, step)
        if not (special.problem(who) or is_in_time):
            warning = why_closed(who.play, step or "done")
        elif not special.problem(who) and special.step == "combat" and _must_wait(who, name):
            warning = "only attacks are left in this step"
        elif not special.problem(who):
            usable.append(f"use {name}")
        option = Option(f"use {name}", special, name[0].upper() + name[1:], key, special.describe(who), warning)
        odds = partial(special.odds, who)
        options.append(replace(option, aliases=(name,), odds=odds, odds_are=special.odds_are, odds_are_secret=True))
    first = specials[0]
    if any(isinstance(special, WrittenSpecial) for special in specials):
        # With this further answer even one special is listed, so its odds are seen before it is used.
        options.append(Option("cancel", first, "Nothing"))
    elif not usable:
        who.play.require(False, first.problem(who) or f"{who.name} has no {first.noun} whose step is still open")
    suggested = usable[0] if usable else options[-1].answer
    return who.choose(first.rule, f"Which {first.noun} does {who.name} use?", options, suggested)


def _must_wait(who: Fighter[Any], special: str) -> bool:
    return is_between_attacks(who.play) and not (who.combatant.routine and routine.is_left(who, special, True))


def _names_of_specials(play: Play[Any]) -> list[str]:
    """A player learns only of the actor's written specials."""
    own = (special.name for one in play.with_visible_sheets() for special in rules_of(play).specials_of(one))
    users = [play.actor] if play.by_a_player else [*filter(None, [play.turn]), *play.everyone()]
    return [*map(quoted, (*own, *(special.name for one in users for special in specials_of(one))))]


def _has_own_special(play: Play[Any]) -> bool | str:
    specials = rules_of(play).specials_of(play.actor)
    return any(not special.problem(play.actor) for special in specials) and specials[0].noun


def _has_written_special(play: Play[Any]) -> bool:
    return any(isinstance(special, WrittenSpecial) for special in specials_of(play.actor))


USE = Command(
    "use [SPECIAL [NAMES|SQUARE]]",
    "Use a special, an item or a power, in the step that it takes",
    _use,
    (_names_of_specials, names),
    acted=True,
    key="w",
    label="power",
    offered=_has_own_special,
    not_in_effects="write what the special does as lines",
)
SPECIAL = replace(
    USE,
    usage="special [SPECIAL [NAMES|SQUARE]]",
    summary="Another word for `use`",
    key="S",
    label="special",
    offered=_has_written_special,
)
COMMANDS = (USE, SPECIAL)
