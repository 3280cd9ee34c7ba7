"""`seize`, `shift` and `strike`: what an effect may have its bearer do beyond the steps of their turn."""

import re
from collections.abc import Iterable
from typing import Any, Self

from msgspec.structs import replace

from affray.base import limits
from affray.base.errors import NothingToDo, Refused
from affray.base.text import count_of
from affray.battlefield import grid
from affray.commands.conditions import require_a_check
from affray.commands.maneuvers import hold
from affray.commands.pushes import distance_text, read_distance
from affray.fight import conditions
from affray.fight.places import ANY_DISTANCE, out_of_reach, position, squares_apart
from affray.fight.play import Play
from affray.fight.speed import speed_of
from affray.fight.state import Condition, Grip
from affray.fight.ties import is_free_for
from affray.language.intent import Instead, Intent, OwnWords
from affray.language.name_text import read_names, starts_with_a_name
from affray.language.scope import Scope
from affray.language.selectors import Selector
from affray.language.tokens import Tokens, outside_quotes
from affray.language.words import Words
from affray.ruleset import movement
from affray.ruleset.attack import Attack
from affray.ruleset.command import Command, names_and_groups
from affray.ruleset.rule_set import attack_command, rules_of
from affray.ruleset.targets import opponents, target_options

_SEIZE = re.compile(r"(?: as ([^\W\d]+(?: and [^\W\d]+)*))?(?: limit ([0-9]{1,2}))?(?: escaped by (.+))?$", re.I)
_SHARES = {"half": 1, "full": 2}


class Seize(Intent, frozen=True):
    who: Selector
    also: tuple[str, ...] = ()
    """The conditions that last as long as the grab."""
    limit: int = 0
    escape: str = ""

    @classmethod
    def read(cls, words: Tokens, scope: Scope) -> Self:
        text = words.rest(unquote=False)
        found = _SEIZE.search(outside_quotes(text))
        assert found
        named = words.with_text(text[: found.start()])
        who = read_names(named, scope)
        named.finish(["as", "limit", "escaped by"])
        return cls(who, tuple(found[1].lower().split(" and ")) if found[1] else (), int(found[2] or 0), found[3] or "")

    def inflicts(self) -> Iterable[str]:
        return "grappled", *self.also

    def words(self) -> Iterable[object]:
        also = self.also and f"as {' and '.join(self.also)}"
        return (
            self.who,
            also or "",
            f"limit {self.limit}" * bool(self.limit),
            self.escape and f"escaped by {self.escape}",
        )


def _seize(play: Play[Any], intent: Seize) -> None:
    who, running = play.actor, play.context.effect
    weapon = running.weapon if running else ""
    for target in intent.who.all(play):
        require_a_check(play, intent.escape, target)
        if target is who or target.state not in ("up", "down") or not is_free_for(who, weapon, target):
            continue
        grip = Grip(weapon, intent.limit, squares_apart(who, target))
        if held := hold(who, target, grip, intent.escape):
            for name in intent.also:
                place = conditions.definition_for(play, Condition(name))
                conditions.give(target, replace(held, name=name, modifiers=(), definition=place), "P4")


class Shift(Intent, frozen=True):
    share: str = ""
    """`half` or `full`, of their speed."""
    squares: int = 0
    teleports: bool = False

    @classmethod
    def read(cls, words: Tokens, scope: Scope) -> Self:
        text, teleports = re.subn(r"(?i) teleport$", "", words.rest())
        if text.lower() in _SHARES and not teleports:
            return cls(text.lower())
        return cls("", read_distance(text, words, scope, 10 * limits.MAP_SIDE), bool(teleports))

    def words(self) -> Iterable[object]:
        return self.share or distance_text(self.squares), "teleport" * self.teleports


def _shift(play: Play[Any], intent: Shift) -> None:
    who = play.actor
    speed = speed_of(who, flying=not play.rules.cannot_fly(who))
    half_squares = speed * _SHARES[intent.share] if intent.share else 2 * intent.squares
    if not (intent.teleports or speed):
        raise NothingToDo(f"{who.name} has no speed")
    if not position(who):
        verb = "teleports" if intent.teleports else "moves"
        play.tell("T10", who, f" {verb} up to {count_of(half_squares // 2, 'square')}")
    elif not intent.teleports:
        movement.shift(who, half_squares)
    elif (to := movement.pick_square(who, Words(""), "T10", intent.squares, True)) and to != position(who):
        start = who.combatant.at
        who.update(at=grid.square(to))
        play.tell("T10", who, f" teleports to {grid.square(to)}", working=f"from {start}")


def _read_strike(words: Tokens, scope: Scope) -> Intent:
    """Whoever types `strike orc` means an ordinary attack."""
    if not scope.in_effect and words and starts_with_a_name(words, scope):
        return Instead(f"attack {words.rest(unquote=False)}")
    return OwnWords.read(words, scope)


def _strike(play: Play[Any], intent: OwnWords) -> None:
    who, command = play.actor, attack_command(rules_of(play))
    if not (command and isinstance(attack := command.run, Attack)):
        raise Refused("These rules have no attack")
    aims = []
    for one in [who] if play.mode == "rehearsal" else opponents(who, ANY_DISTANCE):
        way = attack.read(who, one, words := Words(intent.text, command.usage))
        words.finish()
        is_an_enemy = one.state == "up" and not (one.is_ally_of(who) or one.combatant.hidden)
        if is_an_enemy and not out_of_reach(who, one, attack.reach_of(who, way)):
            aims.append((one, (one, way)))
    if not aims:
        raise NothingToDo(f"No enemy is in {who.name}'s reach")
    options = [one for one in target_options(who, aims) if one.is_target]
    attack.resolve(who, *who.choose("E4", f"Whom does {who.name} attack?", options))


COMMANDS = (
    Command(
        "seize NAMES [as CONDITION] [limit N] [escaped by CHECK]",
        "Grab them with no contest, as a monster's hit does",
        _seize,
        (names_and_groups, ("as", "limit", "escaped by")),
        acted=True,
        gm_only=True,
        read=Seize.read,
        does="change",
    ),
    Command(
        "shift half|full|DISTANCE [teleport]",
        "Move that far at most, using none of the turn's movement. The app asks where",
        _shift,
        (tuple(_SHARES), ("teleport",)),
        acted=True,
        gm_only=True,
        read=Shift.read,
        does="move",
    ),
    Command(
        "strike [WEAPON]",
        "Attack an enemy in reach, if there is one, using no step. The app asks whom",
        _strike,
        acted=True,
        gm_only=True,
        read=_read_strike,
    ),
)
