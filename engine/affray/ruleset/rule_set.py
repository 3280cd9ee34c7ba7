"""What the engine asks of a rule set. docs/rule-sets.md builds a whole one."""

from collections.abc import Collection, Mapping, Sequence
from functools import cache, cached_property
from typing import Any, Generic, TypeVar, cast

from msgspec import Struct

from affray.base.values import Reader, text
from affray.fight import health
from affray.fight.health import Health
from affray.fight.play import Fighter, Play
from affray.fight.state import HouseRules, Setting
from affray.ruleset.action import FirstAid
from affray.ruleset.attack import Attack
from affray.ruleset.check import Check
from affray.ruleset.command import Command
from affray.ruleset.fields import by_field, keys_of, written_fields
from affray.ruleset.form import Form
from affray.ruleset.sheet_view import Ruling, SheetView
from affray.ruleset.special import Special
from affray.ruleset.tactics import Tactics

S = TypeVar("S")

_TURN_RULES = ("on_turn_start", "on_turn_end", "on_turn_skipped")


class HouseRule(Struct, frozen=True):
    default: Setting
    read: Reader[Setting]
    summary: str


class RuleSet(Generic[S]):
    """`S` is the character sheet: a frozen msgspec Struct, which saves hold field by field.

    A subclass gives `sheet_type`, `commands`, `draw_sheet`, `initiative` and `health_rules`. Give a new member a name
    that a plug-in is unlikely to have used for something else.
    """

    sheet_type: type[S]
    commands: Sequence[Command]
    health_rules: Health[S]
    health_dice_keys: Sequence[str] = ()
    """The keys of health and of its maximum, if a file may give one as dice. The roll then sets them all."""
    house_rules: Mapping[str, HouseRule] = {}
    rulings: Sequence[Ruling] = ()
    """The help behind each rule that its log lines and questions cite."""
    roll_kinds: Sequence[str] = ()
    """The words that narrow a condition's modifier to some rolls."""
    modifier_words: Sequence[str] = ()
    """The words that a condition may have instead of a number, such as `advantage`."""
    kinds_without_words: Sequence[str] = ()
    """The kinds of roll that only a number can modify."""
    rolls_dice_modifiers: bool = False
    """Whether its rules pass `modifier_dice` to `roll_modifiers`. If not, dice are refused as a modifier."""
    low_is_good: bool = False
    has_free_turns: bool = False
    """F1: whether a turn's steps come in any order, and its move can be split."""
    distances_in_feet: bool = False
    """Whether a bare distance that is a multiple of 5 is in feet."""
    has_true_areas: bool = False
    """F7: whether cones are narrow, cubes exist, and an aimed burst can catch its user."""
    has_opportunity_attacks: bool = False
    """The default of that house rule."""
    has_standard_conditions: bool = False
    """F5: whether every encounter includes the common conditions, and one that skips turns ends a hold."""
    usual_speed: int = 7
    also_takes: Sequence[str] = ()
    """The other rule sets whose sheets this one reads, from files and parties."""
    builder_form: Form[S] = Form()
    tactics: Tactics[S] = Tactics()
    defenses: Sequence[str] = ()
    """The answers to an attack that `affray odds` gives a row each."""
    shared: Any = None
    """The first value of a frozen Struct that belongs to the fight and to no one combatant."""

    def draw_sheet(self, sheet: S, house_rules: HouseRules, /) -> SheetView:
        raise NotImplementedError

    def initiative(self, fighter: Fighter[S], /) -> tuple[int, ...]:
        """Return their place in the order. The lowest goes first."""
        raise NotImplementedError

    def break_tie(self, fighter: Fighter[S], /) -> int | None:
        """Return a further score for someone tied in the order. None leaves ties in the file's order."""
        return None

    def draw_shared(self, shared: Any, /) -> dict[str, list[str]]:
        """Return named lists that everyone may see, such as a loot pile."""
        return {}

    # The sheet as a file holds it.

    @cached_property
    def keys(self) -> Mapping[str, Reader[Any]]:
        """The keys that the rule set adds to a `[[combatant]]`."""
        return keys_of(cast(Any, self.sheet_type))

    def read_sheet(self, values: Mapping[str, Any], hero: bool, /) -> S:
        """Make a sheet from whichever of `keys` were given. Each value has been through its reader."""
        return self.sheet_type(**by_field(cast(Any, self.sheet_type), values))

    def write_sheet(self, sheet: S, /) -> dict[str, Any]:
        """Return the sheet as an encounter file would give it, which is what `set` edits."""
        return written_fields(cast(Struct, sheet))

    def unused(self, values: Mapping[str, Any], /) -> list[str]:
        """Return a warning for each value that `read_sheet` drops or changes, or that may be a mistake."""
        return []

    def warnings(self, sheet: S, hero: bool, house_rules: HouseRules, /) -> list[str]:
        """Return the creation rules that the sheet breaks."""
        return []

    def before_set(self, written: dict[str, Any], path: Sequence[str], /) -> None:
        """Change whatever else in the written sheet would undo the value that `set` has put at `path`."""

    def sheet_for_next_fight(self, fighter: Fighter[S], /) -> S:
        """Return their sheet without what belongs only to this fight."""
        return fighter.sheet

    # What happens to a combatant.

    def arrive(self, fighter: Fighter[S], /) -> None:
        """Called when they join the fight, before their initiative."""
        if not self.health_rules.points(fighter.sheet) and fighter.state == "up":
            fighter.become("down")
            fighter.play.tell(self.health_rules.fall_rule, fighter, " lies unconscious", tone="grave")
        self.settle(fighter, fighter.sheet)

    def settle(self, fighter: Fighter[S], before: S, /) -> None:
        """Bring their state in line with a sheet that the GM has just set."""
        self.health_rules.settle(fighter, before)

    def damage(self, fighter: Fighter[S], amount: int, /) -> None:
        health.harm(fighter, amount, _acting(fighter.play))

    def heal(self, fighter: Fighter[S], amount: int, /) -> None:
        health.heal(fighter, amount, _acting(fighter.play))

    def kill(self, fighter: Fighter[S], /) -> None:
        health.kill(fighter, "T3", fighter, " is killed")

    def revive(self, fighter: Fighter[S], /) -> None:
        """Called when the GM has made them up again. Change the sheet just enough for that."""
        if not self.health_rules.points(fighter.sheet):
            before = fighter.sheet
            self.health_rules.store(fighter, 1)
            self.health_rules.after_change(fighter, before, fighter.state)

    def rest(self, fighter: Fighter[S], /) -> None:
        maximum = self.health_rules.maximum(fighter.sheet)
        if self.health_rules.points(fighter.sheet) < maximum or fighter.state == "down":
            health.heal(fighter, maximum)

    def new_scene(self, fighter: Fighter[S], /) -> None:
        """Renew whatever works once a scene."""

    def cannot_fly(self, fighter: Fighter[S], /) -> str:
        """Return why they cannot fly, or nothing if they can."""
        return "" if fighter.combatant.flies else f"{fighter.name} has no wings"

    # Effects.

    def creature_words(self, fighter: Fighter[S], /) -> Collection[str]:
        """Return what they are, in lower case, for an `if` such as `target is undead`."""
        return ()

    def specials_of(self, fighter: Fighter[S], /) -> Sequence[Special[S]]:
        """Return what the game's own sheet lets them `use`, such as spells."""
        return ()

    def read_effect_weapon(self, raw: object, /) -> Any:
        """Read an effect's `weapon`. In a game with no such key, it is the words that follow an attack's target."""
        return self.keys.get("weapon", text)(raw)

    def wield_effect_weapon(self, fighter: Fighter[S], weapon: Any, /) -> str:
        """Put the weapon on their sheet for one attack, and return any words that the attack's command needs."""
        if "weapon" not in self.keys:
            return str(weapon)
        fighter.change(**by_field(cast(Any, self.sheet_type), {"weapon": weapon}))
        return ""

    # These three may roll and ask, as any rule may.

    def on_turn_start(self, fighter: Fighter[S], /) -> None:
        """Called once as their turn starts. If they are then not up, the turn passes on."""

    def on_turn_end(self, fighter: Fighter[S], /) -> None:
        """Called as their turn ends, if they are still up."""

    def on_turn_skipped(self, fighter: Fighter[S], /) -> None:
        """Called when their place in the order comes, and they are not up."""

    @cached_property
    def turn_rules(self) -> Collection[str]:
        """The names of those of the three that the game has."""
        return {name for name in _TURN_RULES if overrides(self, name)}

    @cached_property
    def breaks_ties(self) -> bool:
        return overrides(self, "break_tie")


def overrides(rules: RuleSet[Any], method: str) -> bool:
    return getattr(type(rules), method) is not getattr(RuleSet, method)


def _acting(play: Play[S]) -> Fighter[S] | None:
    return None if play.context.cause is None else play.fighter(play.context.cause)


@cache
def attack_command(rules: RuleSet[Any]) -> Command | None:
    return next((command for command in rules.commands if isinstance(command.run, Attack)), None)


def first_aid_command(rules: RuleSet[Any]) -> Command | None:
    return next((command for command in rules.commands if isinstance(command.run, FirstAid)), None)


def check_command(rules: RuleSet[Any]) -> Command | None:
    return next((command for command in rules.commands if command.verb == "check"), None)


def save_command(rules: RuleSet[Any]) -> Command | None:
    """Return the command whose words are an effect's `resist` and `ends`."""
    saves = (one for one in rules.commands if one.verb == "save" and isinstance(one.run, Check))
    return next(saves, None) or check_command(rules)


def rules_of(play: Play[S]) -> RuleSet[S]:
    """Return the play's whole rule set. The `fight` layer knows only the part of it that it needs."""
    return cast("RuleSet[S]", play.rules)
