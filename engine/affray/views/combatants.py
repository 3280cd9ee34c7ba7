"""Builds the views of combatants that one seat may see."""

from typing import Any

from msgspec.structs import replace

from affray.fight import conditions
from affray.fight.effect import Effect
from affray.fight.effect_text import status_of, what_it_does
from affray.fight.perception import Perception, light_of
from affray.fight.places import is_over_a_chasm
from affray.fight.state import Combatant, Condition, Fight
from affray.ruleset.guard import RuleSetFailed
from affray.ruleset.registry import read_only_play
from affray.ruleset.rule_set import RuleSet
from affray.ruleset.sheet_view import Cell
from affray.views.model import CombatantView, ConditionView, SheetView, SpecialView
from affray.views.visibility import Visibility, is_friendly


class CombatantViews:
    def __init__(self, rules: RuleSet[Any], visibility: Visibility) -> None:
        self._rules = rules
        self._visibility = visibility
        # Sheets are cached because drawing them is most of a view's cost, and an action changes few of them.
        self._sheets: dict[int, tuple[object, object, SheetView]] = {}
        self._views: dict[int, tuple[Combatant, object, CombatantView]] = {}

    def of(self, fight: Fight, who: int) -> CombatantView:
        combatant, with_sheet = fight.combatants[who], self._visibility.sees_sheet(fight, who)
        in_sight = not (self._visibility.gm and fight.field.fog) or Perception(fight, fight.party_side).sees(who)
        is_falling = _is_over_a_chasm(fight, who)
        known, setting = self._views.get(who), (with_sheet, fight.house_rules, fight.seen_as, in_sight, is_falling)
        # A condition's duration is worded by the round and the turn.
        if not (known and known[0] is combatant and known[1] == setting) or combatant.conditions:
            known = self._views[who] = combatant, setting, self._view(fight, who, with_sheet, in_sight, is_falling)
        return known[2]

    def _view(self, fight: Fight, who: int, with_sheet: bool, in_sight: bool, is_falling: bool) -> CombatantView:
        combatant, sheet = fight.combatants[who], self._sheet(fight, who)
        is_gm, own = self._visibility.gm, self._visibility.own or ()
        held = (one for one in combatant.conditions if is_gm or (not one.secret and (with_sheet or not one.quiet)))
        specials = [one for one in combatant.effects if is_gm or (who in own and not one.secret)]
        may_react = fight.house_rules.get("opportunity_attacks") or any(one.step == "reaction" for one in specials)
        by_hand = (f"By hand: {one}" for one in combatant.by_hand)
        view = CombatantView(
            name=combatant.name,
            side=combatant.side,
            hero=combatant.hero,
            friendly=is_friendly(combatant),
            state=combatant.state,
            reason=combatant.reason,
            hidden=combatant.hidden,
            at=combatant.at,
            notes="\n".join(filter(None, (*by_hand, combatant.notes))) if is_gm else "",
            hurt=_how_hurt(sheet),
            sheet=sheet if with_sheet else None,
            conditions=tuple(self._condition(one, fight, with_sheet) for one in held),
            holding=combatant.holding,
            auto=combatant.auto and self._visibility.gm,
            seen_as=next((alias for one, name, alias in fight.seen_as if (one, name) == (who, combatant.name)), ""),
            specials=tuple(_special(one, combatant, is_gm) for one in specials),
            items=tuple(item.name for item in combatant.items) if with_sheet else (),
            attacks=combatant.attacks if with_sheet else 1,
            immune=combatant.immune if with_sheet else (),
            arrives=combatant.arrives or None,
            temperament=combatant.temperament if is_gm else (),
            aware=combatant.aware is not False,
            calm=combatant.calm and is_gm,
            in_sight=in_sight,
            light=light_of(combatant) if with_sheet else 0,
            darkvision=combatant.darkvision if with_sheet else 0,
            size=combatant.size,
            aloft=combatant.aloft,
            over_a_chasm=is_falling,
            has_readied=combatant.readied is not None,
            reach=combatant.reach if with_sheet else 1,
            routine=combatant.routine if with_sheet else (),
            pools=combatant.pools if with_sheet else (),
            has_reaction=not combatant.has_reacted if with_sheet and may_react else None,
        )
        return replace(view, facts=_facts(view, combatant)) if with_sheet else view

    def alone(self, combatant: Combatant, fight: Fight) -> CombatantView:
        """Return the view of someone who is not in the fight, under its house rules."""
        return self.of(Fight(fight.rules, (combatant,), (combatant,), (0,), fight.house_rules), 0)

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
            effect=conditions.effect(condition, fight, self._rules.low_is_good, self._visibility.gm)
            if with_sheet
            else "",
            duration=conditions.duration(condition, fight, lambda anchor: self._visibility.sees(fight, anchor)),
            rounds=conditions.rounds_left(until, fight) if until and until.counted else None,
            quiet=condition.quiet,
            secret=condition.secret,
        )


def _facts(view: CombatantView, one: Combatant) -> tuple[str, ...]:
    """It is given only someone whose sheet the seat may see."""
    routines = "; or ".join(map(", ".join, one.routines))
    facts = (
        *(f"{pool.name} {pool.left}/{pool.most}" for pool in one.pools),
        {True: "reaction ready", False: "reaction used", None: ""}[view.has_reaction],
        one.readied and f"readied {one.readied.line}, when {one.readied.when}",
        any(special.name == one.sustains for special in view.specials) and f"sustains {one.sustains}",
        f"routine {routines}" if routines else one.attacks > 1 and f"{one.attacks} attacks",
        one.size > 1 and f"size {one.size}",
        one.reach > 1 and f"reach {one.reach}",
        one.fly_speed and f"flies {one.fly_speed}",
        one.immune and f"immune to {', '.join(one.immune)}",
        view.light and f"light {view.light}",
        one.darkvision and f"darkvision {one.darkvision}",
        ", ".join(view.temperament),
    )
    return tuple(str(fact) for fact in facts if fact)


def _is_over_a_chasm(fight: Fight, who: int) -> bool:
    """Few are on a chasm's square at all, so only they are asked whether they can fly."""
    if not (fight.map and (board := fight.field.board).chasms):
        return False
    one = fight.combatants[who]
    return bool(board.footprint(one.at, one.size) & board.chasms) and is_over_a_chasm(
        read_only_play(fight).fighters[who]
    )


def _special(effect: Effect, bearer: Combatant, for_gm: bool) -> SpecialView:
    left = None if effect.uses is None else max(effect.uses - effect.used, 0)
    does = what_it_does(effect, for_gm)
    return SpecialView(effect.name, effect.when, does, status_of(effect), bearer.can_use(effect), left, effect.secret)


def _how_hurt(sheet: SheetView) -> str:
    if sheet.health >= sheet.max_health:
        return "unhurt"
    return "hurt" if 2 * sheet.health > sheet.max_health else "badly hurt"
