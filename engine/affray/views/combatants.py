"""Builds the views of combatants that one seat may see."""

from typing import Any

from affray.fight import conditions
from affray.fight.state import Condition, Fight
from affray.ruleset.guard import RuleSetFailed
from affray.ruleset.rule_set import RuleSet
from affray.ruleset.sheet_view import Cell
from affray.views.model import CombatantView, ConditionView, SheetView
from affray.views.visibility import Visibility, is_friendly


class CombatantViews:
    def __init__(self, rules: RuleSet[Any], visibility: Visibility) -> None:
        self._rules = rules
        self._visibility = visibility
        # Sheets are cached because drawing them is most of a view's cost, and an action changes few of them.
        self._sheets: dict[int, tuple[object, object, SheetView]] = {}

    def of(self, fight: Fight, who: int) -> CombatantView:
        combatant, with_sheet = fight.combatants[who], self._visibility.sees_sheet(fight, who)
        sheet = self._sheet(fight, who)
        held = (one for one in combatant.conditions if with_sheet or not one.quiet)
        return CombatantView(
            name=combatant.name,
            side=combatant.side,
            hero=combatant.hero,
            friendly=is_friendly(combatant),
            state=combatant.state,
            reason=combatant.reason,
            hidden=combatant.hidden,
            at=combatant.at,
            notes=combatant.notes if self._visibility.gm else "",
            hurt=_how_hurt(sheet),
            sheet=sheet if with_sheet else None,
            conditions=tuple(self._condition(one, fight, with_sheet) for one in held),
            holding=combatant.holding,
            auto=combatant.auto and self._visibility.gm,
            seen_as=next((alias for one, name, alias in fight.seen_as if (one, name) == (who, combatant.name)), ""),
        )

    def hurt(self, fight: Fight, who: int) -> str:
        return _how_hurt(self._sheet(fight, who))

    def _sheet(self, fight: Fight, who: int) -> SheetView:
        sheet, cached = fight.combatants[who].sheet, self._sheets.get(who)
        if cached and cached[0] is sheet and cached[1] is fight.house_rules:
            return cached[2]
        try:
            drawn = self._rules.draw_sheet(sheet, fight.house_rules)
        except RuleSetFailed as failure:
            # The fight stays on screen, so that the GM can undo or quit. The error is secret, as it may quote a secret.
            drawn = SheetView(0, 0, "", secret_lines=(Cell(str(failure), "worn"),))
        if not self._visibility.gm:
            drawn = SheetView(
                drawn.health, drawn.max_health, drawn.summary, drawn.tables, drawn.lines, drawn.tags, drawn.fields
            )
        self._sheets[who] = (sheet, fight.house_rules, drawn)
        return drawn

    def _condition(self, condition: Condition, fight: Fight, with_sheet: bool) -> ConditionView:
        until = condition.until
        return ConditionView(
            name=condition.name,
            effect=conditions.effect(condition, self._rules.low_is_good) if with_sheet else "",
            duration=conditions.duration(condition, fight, lambda anchor: self._visibility.sees(fight, anchor)),
            rounds=conditions.rounds_left(until, fight) if until and until.counted else None,
            quiet=condition.quiet,
        )


def _how_hurt(sheet: SheetView) -> str:
    if sheet.health >= sheet.max_health:
        return "unhurt"
    return "hurt" if 2 * sheet.health > sheet.max_health else "badly hurt"
