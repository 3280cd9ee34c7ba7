"""The `5e` rule set: `d20`'s arithmetic, with the fifth edition's turn, saves, conditions and dying."""

import re
from collections.abc import Sequence
from typing import cast

from msgspec import Struct
from msgspec.structs import replace

from affray.rules import d20
from affray.rules.d20.checks import SHORT_STATS
from affray.rules.d20.drawing import draw_sheet
from affray.rules.d20.health import roll_death_save
from affray.rules.d20.sheet import Character
from affray.rules.d20.sheet import Sheet as D20Sheet
from affray.rules.d20.tactics import D20Tactics
from affray.rules.fifth import actions, checks
from affray.rules.fifth.attack import FifthAttack
from affray.rules.fifth.health import FifthHitPoints
from affray.rules.fifth.rulings import RULINGS
from affray.rules.fifth.sheet import SKILLS, Sheet, Weapon
from affray.ruleset import Cell, Gear, HouseRules, SheetView, conditions, turns

_GEAR = Gear[D20Sheet, Weapon]("R1", {"weapon": Weapon}, {"weapons": Weapon}, is_fixed=Weapon.is_natural)
_OF_D20 = {one.verb: one for one in d20.D20.commands}
_SAVE = checks.SAVE.command("save [STAT [adv|dis] [dc N] [magic]]", "Make a saving throw", list(SHORT_STATS))


class Loot(Struct, frozen=True):
    things: tuple[Weapon, ...] = ()


class FifthTactics(D20Tactics):
    def first(self, me: Character) -> str:
        return "stand" if actions.can_stand(me) and turns.has_not_moved(me) else ""


class Fifth(d20.D20):
    sheet_type = Sheet
    health_rules = FifthHitPoints()
    commands = (
        FifthAttack().command(_OF_D20["attack"].usage, d20.attack_words),
        _OF_D20["aid"],
        checks.CHECK.command(
            "check [STAT|SKILL [adv|dis] [dc N | vs NAME [STAT|SKILL]] [STEP]]",
            _OF_D20["check"].summary,
            [*SHORT_STATS, *SKILLS],
        ),
        replace(_SAVE, key="y", label="save", needs_up=False),
        *actions.COMMANDS,
        _OF_D20["temp"],
        *_GEAR.commands(),
    )
    rulings = (*d20.D20.rulings, *RULINGS)
    roll_kinds = (*d20.D20.roll_kinds, "save", "str-attack", "perception", "stealth")
    shared = Loot()
    tactics = FifthTactics()
    has_free_turns = distances_in_feet = has_true_areas = has_opportunity_attacks = True
    has_standard_conditions = True
    usual_speed = 6
    also_takes = ("d20",)

    draw_shared = staticmethod(_GEAR.draw_pile)

    @staticmethod
    def draw_sheet(sheet: D20Sheet, house_rules: HouseRules) -> SheetView:
        drawn, own = draw_sheet(sheet, house_rules), cast(Sheet, sheet)
        lists = (("Saves", [(stat.upper(), bonus) for stat, bonus in own.saves]), ("Skills", list(own.skills)))
        lines = (
            Cell(f"{title}: {', '.join(f'{name} {bonus:+}' for name, bonus in pairs)}", "faint")
            for title, pairs in lists
            if pairs
        )
        what = ", ".join(filter(None, (own.type.capitalize(), own.challenge and f"challenge {own.challenge}")))
        return replace(drawn, lines=(*drawn.lines, *lines, *[Cell(what, "faint")] * bool(what)))

    def rest(self, who: Character) -> None:
        super().rest(who)
        if prone := conditions.find(who, "prone"):
            conditions.end(who, prone, "F5")

    def creature_words(self, who: Character) -> Sequence[str]:
        return re.findall(r"\w+", cast(Sheet, who.sheet).type or "humanoid" * who.is_hero)

    def on_turn_skipped(self, who: Character) -> None:
        was_down = who.state == "down"
        roll_death_save(who, "save")
        if was_down and who.state == "up":
            turns.give_back_turn(who, "F4")
