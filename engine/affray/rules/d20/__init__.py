"""The `d20` rule set: armor class, hit points, advantage and death saves."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from affray.rules.d20 import attack, checks, drawing, health
from affray.rules.d20.rulings import RULINGS
from affray.rules.d20.sheet import Character, Sheet, Weapon, doubts
from affray.rules.d20.tactics import D20Tactics
from affray.ruleset import Chosen, Command, Field, Form, Gear, Play, RuleSet, Ruling, names
from affray.ruleset.wording import quoted

_GEAR = Gear[Sheet, Weapon]("R1", {"weapon": Weapon}, {"weapons": Weapon})
_USUAL = {"weapon.name": "Sword", "weapon.damage": "1d8+2", "weapon.bonus": "4", "weapon.type": "slashing"}


class Loot(Struct, frozen=True):
    things: tuple[Weapon, ...] = ()


class D20Form(Form[Sheet]):
    def fields(self, chosen: Chosen, declared: list[Field]) -> list[Field]:
        return [
            replace(one, usual=_USUAL.get(one.key, one.usual), random=one.key in checks.SHORT_STATS) for one in declared
        ]


def attack_words(play: Play[Sheet]) -> list[str]:
    return ["adv", "dis", *(quoted(weapon.name) for one in play.with_visible_sheets() for weapon in one.sheet.armory())]


class D20(RuleSet[Sheet]):
    sheet_type: type[Sheet] = Sheet
    health_rules: health.HitPoints = health.HitPoints()
    commands: Sequence[Command] = (
        attack.D20Attack().command("attack [TARGET [WEAPON] [adv|dis]]", attack_words),
        replace(
            checks.D20Aid().command("aid [TARGET [adv|dis]]", ("adv", "dis")),
            offered=lambda play: any(map(health.is_dying, play.everyone())),
        ),
        checks.D20Check().command(
            "check [STAT [adv|dis] [dc N | vs NAME [STAT]] [STEP]]",
            "Roll against a DC, or contest someone; it takes no step unless one is named",
            list(checks.SHORT_STATS),
        ),
        Command("temp NAMES N", "Give them temporary HP", health.give_temporary_hp, (names,), does="restore"),
        *_GEAR.commands(),
    )
    rulings: Sequence[Ruling] = RULINGS
    rolls_dice_modifiers = True
    roll_kinds: Sequence[str] = (*attack.ROLL_KINDS, "check", "aid", "initiative", *checks.SHORT_STATS)
    modifier_words, kinds_without_words = ("advantage", "disadvantage"), ("ac", "damage")
    shared: Struct = Loot()
    builder_form = D20Form()
    tactics = D20Tactics()

    draw_sheet = staticmethod(drawing.draw_sheet)
    draw_shared = staticmethod(_GEAR.draw_pile)
    initiative = staticmethod(checks.initiative)

    def on_turn_skipped(self, who: Character) -> None:
        health.roll_death_save(who)

    def read_sheet(self, values: Mapping[str, Any], hero: bool) -> Sheet:
        """`hp` and `max_hp` each default to the other, and the maximum is never under their hit points."""
        sheet = super().read_sheet({"hp": values.get("max_hp") or 10, **values}, hero)
        return replace(sheet, max_hp=max(sheet.max_hp, sheet.hp, 1)) if isinstance(sheet.hp, int) else sheet

    def unused(self, values: Mapping[str, Any]) -> list[str]:
        is_over = isinstance(hp := values.get("hp"), int) and hp > values.get("max_hp", hp) > 0
        found = list(doubts(self.read_sheet(values, False)))
        return ["`hp` is over `max_hp`, which is raised to it", *found] if is_over else found

    def before_set(self, written: dict[str, Any], path: Sequence[str]) -> None:
        if path[0] == "max_hp" and str(maximum := written["max_hp"]).isdecimal():
            written["hp"] = min(written["hp"], int(maximum))

    def arrive(self, who: Character) -> None:
        self.settle(who, who.sheet)

    def rest(self, who: Character) -> None:
        health.end_temporary_hp(who)
        super().rest(who)
