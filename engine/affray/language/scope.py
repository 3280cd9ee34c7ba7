"""All that the reading of a line may depend on. A line means the same in any two fights that have equal scopes."""

from functools import lru_cache
from typing import Any

from msgspec import Struct

from affray.base.errors import NotUnderstood
from affray.base.text import fold
from affray.fight.play import Play


class Scope(Struct, frozen=True, cache_hash=True):
    rules: Any
    """The `RuleSet`, which is in a layer above this one."""
    kind_by_name: tuple[tuple[str, str], ...]
    """The name and the kind of each combatant who can be named."""
    kinds: tuple[str, ...]
    """Every kind that has been in the fight."""
    sides: tuple[str, ...]
    defined: tuple[str, ...]
    """The conditions that do something."""
    held: frozenset[str]
    """The other conditions that anyone has."""
    kinds_of_harm: tuple[str, ...]
    """This is empty in a game that has no kinds of damage."""
    pools: tuple[str, ...]
    has_map: bool
    rooms: tuple[str, ...]
    in_effect: bool
    is_strict: bool
    """Whether doubtful words are refused. A line from a save was accepted once, and its text stays text."""

    @property
    def names(self) -> list[str]:
        return [name for name, _ in self.kind_by_name]

    def pool_called(self, typed: str) -> str | None:
        return next((one for one in self.pools if fold(one).removesuffix("s") == fold(typed).removesuffix("s")), None)

    def doubt(self, message: str, word: str, *repairs: tuple[str, str]) -> None:
        """Refuse a new line that could be read in another way."""
        if self.is_strict:
            raise NotUnderstood(message, word, *repairs)


def scope_of(play: Play[Any]) -> Scope:
    return _scope(play, play.context.effect is not None)


def effect_scope(play: Play[Any]) -> Scope:
    """Return the scope in which an effect's lines are read, even while none is acting."""
    return _scope(play, True)


def _scope(play: Play[Any], in_effect: bool) -> Scope:
    fight, context = play.fight, play.context
    is_strict = context.is_fresh and (play.mode == "rehearsal" or not in_effect)
    renumberings = context.effect.renumberings if context.effect and fight.former_names else None
    moment = len(fight.definitions), len(fight.former_names), not fight.map
    key = context.unseen, context.by_a_player, renumberings, in_effect, is_strict, moment
    scope: Scope | None = play.scopes.get(key)
    if scope is None:
        scope = play.scopes[key] = _shared(_new_scope(play, in_effect, is_strict))
    return scope


@lru_cache(maxsize=1024)
def _shared(scope: Scope) -> Scope:
    """Equal scopes are made one object, which is quick to look a line up by."""
    return scope


def _new_scope(play: Play[Any], in_effect: bool, is_strict: bool) -> Scope:
    fight, health = play.fight, play.rules.health_rules
    # The order of turns is left out, so that the fights of one forecast share their scopes.
    everyone = [play.fighters[who] for who in sorted(fight.present) if who not in play.context.unseen]
    is_gm = not play.by_a_player
    defined = [one.name for one in (*fight.definitions, *fight.common_conditions)] if is_gm else []
    held = [one.name for who in everyone for one in who.combatant.conditions] if is_gm else []
    return Scope(
        play.rules,
        tuple([(one.name_in_commands, one.combatant.kind) for one in everyone]),
        tuple(dict.fromkeys([one.kind for one in fight.arrivals])) if is_gm else (),
        tuple(dict.fromkeys([*(one.combatant.side for one in everyone), "party", "foes"])),
        tuple(dict.fromkeys(defined)),
        frozenset(held).difference(defined),
        tuple(sorted(health.kinds(play))) if is_gm else (),
        tuple(sorted({pool.name for one in everyone for pool in one.combatant.pools})) if is_gm else (),
        bool(fight.map),
        tuple([one.name for one in fight.field.rooms]) if is_gm else (),
        in_effect,
        is_strict,
    )
