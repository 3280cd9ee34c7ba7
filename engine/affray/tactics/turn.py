"""Chooses a combatant's next command: the best of all that they could do, and the move that it needs."""

from collections.abc import Collection, Iterator
from functools import partial
from operator import attrgetter, itemgetter

from affray.fight.places import out_of_reach, position
from affray.ruleset.tactics import Deed, named
from affray.tactics import waiting, worth
from affray.tactics.effect_worth import of_an_effect
from affray.tactics.footwork import FLIGHT, Footwork, Move, move_line
from affray.tactics.outlook import Outlook
from affray.tactics.priorities import enemies_to_approach, enemy_worth_a_journey, quarry_by_temperament, weighed_enemies
from affray.tactics.ratings import SHOT, Rating, Someone, Way, profile_of, rating_of
from affray.tactics.scales import Scales, Standing, most_urgent, standings_of
from affray.tactics.worth import Plan

_WORTH = attrgetter("worth")
_FOR_STAYING = 1.15
"""An attack that needs no move is preferred by this factor, so that nobody leaves a fight for one barely better."""
_Attack = tuple[Someone, Way]


class Turn:
    """One moment of a turn. `done` has the commands that the turn has already given."""

    def __init__(self, me: Someone, outlook: Outlook, done: Collection[str], is_careless: bool) -> None:
        self._me, self._outlook, self._done, self._is_careless = me, outlook, done, is_careless
        known, fight = me.combatant, me.play.fight
        self._fight, self._profile = fight, profile_of(me)
        self._footwork = Footwork(me, outlook.allies, outlook.enemies) if fight.map and position(me) else None
        self._can_move = self._footwork is not None and fight.step == "move"
        self._is_sole_target = False
        self._standings: list[Standing] | None = None
        self._scales: Scales | None = None
        can_use = (known.specials or known.items) and not (is_careless or known.hidden)
        self._specials = [one for one in known.effects if one.when == "use" and one.is_ready] if can_use else ()
        self._quarry = quarry_by_temperament(me, outlook.enemies) if known.temperament else None
        if outlook.stakes and self._footwork and self._can_move and not self._quarry:
            self._quarry = enemy_worth_a_journey(self._enemies, self._footwork)

    @property
    def _enemies(self) -> list[Standing]:
        if self._standings is None:
            me, outlook = self._me, self._outlook
            if self._is_careless:
                self._standings = standings_of(outlook.enemies, me)
            else:
                self._standings = weighed_enemies(me, outlook, self._footwork)
        return self._standings

    @property
    def _may_wait(self) -> bool:
        return self._me.is_hero and not (self._is_careless or self._quarry or self._outlook.faces_heroes)

    @property
    def scales(self) -> Scales:
        if self._scales is None:
            # With no enemy in sight, the doer is measured against themselves.
            me = self._me
            self._scales = Scales(me, self._outlook.allies, self._enemies or standings_of([me], me))
        return self._scales

    def next_plan(self) -> Plan | None:
        if self._fight.step == "prep":
            return self._best_here("free") or self._best_here("prep")
        plan = self._best_for_combat()
        if self._can_move and self._footwork:
            move = self._move(self._footwork, plan)
            if (self._fight.events or self._footwork.exposure.kept_off) and not self._is_careless:
                move = self._footwork.clear_of_hazards(move, plan, self._may_wait)
            if move and move[0] != position(self._me):
                is_ready = plan and plan.attack and not (move[1].sprint or self._specials or self._profile.others)
                return Plan(0, move_line(move), uses=FLIGHT if move[1].fly else "", then=plan if is_ready else None)
            if plan and not self._is_in_reach(plan.target, plan.reach):
                self._can_move = False
                plan = self._best_for_combat()
        if self._fight.step == "move" and (instead := self._best_here("move")):
            return instead
        if plan and self._me.combatant.hidden and not (plan.target and plan.target.is_ally_of(self._me)):
            return Plan(0, f"reveal {named(self._me)}")
        if first := self._best_here("free", is_attacking=plan is not None):
            return first
        if self._profile.stances and (self._is_sole_target or not (plan and plan.worth)):
            plan = self._stance_or(plan)
        return plan or self._best_here("prep")

    def _is_in_reach(self, target: Someone | None, reach: int) -> bool:
        return not (target and self._footwork and out_of_reach(self._me, target, reach))

    def _can_get_at(self, target: Someone | None, reach: int) -> bool:
        if self._is_in_reach(target, reach):
            return True
        return bool(self._can_move and self._footwork and target and self._footwork.spots(target, reach))

    def _best_here(self, step: str, is_attacking: bool = False) -> Plan | None:
        if not (self._specials or step in self._profile.others):
            return None
        plans = self._other_plans(step, is_attacking)
        useful = [one for one in plans if one.worth > 0 and self._is_in_reach(one.target, one.reach)]
        return max(useful, key=_WORTH) if useful else None

    def _best_for_combat(self) -> Plan | None:
        outlook, profile = self._outlook, self._profile
        if outlook.helpless and (blow := self._finishing_blow()):
            return self._plan_for(*blow)
        attack = self._best_attack()
        plan = self._plan_for(*attack) if attack else None
        is_bound = self._fight.attacks_made or self._is_careless
        if is_bound or not (self._specials or outlook.fallen or "combat" in profile.others):
            return plan
        others = [*self._other_plans("combat")] if self._specials or "combat" in profile.others else []
        for deed in profile.aid if outlook.fallen else ():
            for one in outlook.fallen:
                is_near = not self._footwork or deed.reach is None or self._can_get_at(one, deed.reach)
                if is_near and (aid := worth.for_first_aid(self._me, lambda: self.scales, deed, one)):
                    others.append(aid)
        if not others:
            return plan
        least = self._worth_of(*attack) if attack else 0
        others.sort(key=_WORTH, reverse=True)
        for other in others:
            if other.worth <= least:
                break
            if self._can_get_at(other.target, other.reach) and not (plan and self._is_rash(other, plan, least)):
                return other
        return plan

    def _is_rash(self, other: Plan, attack: Plan, attacks_worth: float) -> bool:
        """Return whether the other plan gives up more safety than it gains on the attack."""
        footwork = self._footwork
        if not (footwork and self._can_move and attack.reach >= SHOT):
            return False
        safety = partial(self._safety, footwork)
        return other.worth * safety(other.target, other.reach) < attacks_worth * safety(attack.target, attack.reach)

    @staticmethod
    def _plan_for(target: Someone, way: Way) -> Plan:
        deed, attack = way.deed, way.deed if way.is_attack else None
        return Plan(way.harm, deed.line(target), target, way.reach, deed.uses, attack, is_a_blow=True)

    def _finishing_blow(self) -> _Attack | None:
        blows = [(one, way) for one in self._outlook.helpless for way in rating_of(self._me, one).ways if way.is_attack]
        near = [(one, way) for one, way in blows if self._is_in_reach(one, way.reach)]
        return next(((one, way) for one, way in (*near, *blows) if self._can_get_at(one, way.reach)), None)

    def _best_attack(self) -> _Attack | None:
        me, enemies, footwork = self._me, self._enemies, self._footwork
        if enemies and not (footwork or self._quarry or self._is_careless or self._fight.attacks_made):
            target = most_urgent(enemies)
            return (target.who, target.takes.ways[0]) if target.takes.ways else None
        only_attacks, ranked = self._fight.attacks_made or self._is_careless, []
        for place, standing in enumerate(enemies, me.id + self._fight.round):
            enemy, urgency, rating = standing.who, standing.urgency, standing.takes
            furthest, ways = 0, rating.ways
            if footwork and self._can_move and ways[1:] and not self._is_careless:
                ways = self._without_rash_ways(footwork, enemy, ways)
            for way in ways:
                # A weaker way is of use only for its longer reach.
                if way.reach <= furthest or (only_attacks and not way.is_attack):
                    continue
                if self._is_careless and way.deed.uses and not way.deed.is_plain and rating.ways[1:]:
                    continue
                furthest, is_near = way.reach, not (footwork and out_of_reach(me, enemy, way.reach))
                if self._is_careless:
                    # They take a different enemy in each round.
                    rank = float(is_near * len(enemies) + place % len(enemies))
                else:
                    rank = urgency * (way.harm + 1e-9) / (rating.harm + 1e-9) * (_FOR_STAYING if is_near else 1)
                if is_near or self._can_move:
                    ranked.append(((enemy is self._quarry, rank), is_near, enemy, way))
        ranked.sort(key=itemgetter(0), reverse=True)
        for _, is_near, enemy, way in ranked:
            if is_near or (footwork and footwork.spots(enemy, way.reach)):
                return enemy, way
        return None

    def _safety(self, footwork: Footwork, target: Someone | None, reach: int) -> float:
        """No square is safe from what an enemy's fall would end, such as a countdown."""
        stake = max([one.stake for one in self._enemies], default=0)
        return 1 / (stake + (1 - stake) / footwork.safety(target, reach))

    def _without_rash_ways(self, footwork: Footwork, enemy: Someone, ways: tuple[Way, ...]) -> tuple[Way, ...]:
        """Leave out the stronger ways, if a weaker one gains more in safety than it loses in harm."""
        if all(way.reach <= ways[0].reach for way in ways):
            return ways
        worths = [way.harm * self._safety(footwork, enemy, way.reach) for way in ways]
        return ways[worths.index(max(worths)) :]

    def _worth_of(self, target: Someone, way: Way) -> float:
        """The specials that a hit sets off count too, so that an attack compares fairly with other deeds."""
        known, total = self._me.combatant, self.scales.attack(target, way)
        for effect in known.effects if way.is_attack else ():
            if effect.when == "hit" and effect.is_ready:
                total += known.attacks * way.lands * of_an_effect(self.scales, effect, target)
        return total

    def _stance_or(self, plan: Plan | None) -> Plan | None:
        """Enemies who have a choice of targets would go round a stance, so it is weighed only when they have none."""
        if self._fight.attacks_made or not self._outlook.enemies or (plan and not plan.attack):
            return plan
        best = max(map(self._for_themselves, self._profile.stances), key=_WORTH)
        attack = self._best_attack() if plan and plan.worth else None
        return best if best.worth > (self._worth_of(*attack) if attack else 0) else plan

    def _other_plans(self, step: str, is_attacking: bool = False) -> Iterator[Plan]:
        outlook = self._outlook
        for deed in self._profile.others.get(step, ()):
            if self._was_given(deed.verb) or (self._is_careless and deed.uses):
                continue
            if deed.aim != "self":
                targets = outlook.enemies if deed.aim == "enemy" else [*outlook.allies, *outlook.fallen]
                if targets := worth.those_who_need(deed, targets):
                    yield from worth.for_others(self.scales, deed, targets)
            elif step != "free" or is_attacking:
                yield self._for_themselves(deed)
        for effect in self._specials:
            if effect.step != step or self._was_given(worth.command_for(self._me, effect)):
                continue
            if outlook.awaits_enemies and worth.is_kept_for_later(self.scales, effect):
                continue
            yield from worth.for_a_special(self._me, lambda: self.scales, effect)
            if effect.area and step == "combat" and self._can_move and self._footwork:
                goals = self._footwork.ways_to_reach(outlook.enemies, worth.reach_of_an_area(effect))
                yield from worth.for_an_area_after_a_move(lambda: self.scales, self._me, effect, goals)

    def _was_given(self, start: str) -> bool:
        """Each deed is done once in a turn, even if it takes no step."""
        return bool(self._done) and any(line == start or line.startswith(f"{start} ") for line in self._done)

    def _for_themselves(self, deed: Deed) -> Plan:
        return worth.for_themselves(self.scales, deed, self._usable, self._is_sole_target)

    def _usable(self, rating: Rating) -> float:
        return self._footwork.usable(rating) if self._footwork and self._outlook.enemies else rating.harm

    def _move(self, footwork: Footwork, plan: Plan | None) -> Move | None:
        me, enemies, quarry = self._me, self._outlook.enemies, self._quarry
        if quarry and not (plan and plan.target is quarry):
            move = footwork.approach([quarry], self._reach_against(quarry))
            if move and move[0] != position(me):
                return move
        may_wait = self._may_wait
        if plan and quarry in (None, plan.target) and (move := self._closing_in(footwork, plan)):
            return move
        move = None
        if plan and plan.target:
            is_in_reach = self._is_in_reach(plan.target, plan.reach)
            move = footwork.move_for(plan.target, plan.reach, is_in_reach, self._keeps_back(plan.target))
            could_wait = may_wait and plan.target in enemies
            if move and could_wait and (plan.reach < SHOT or self._share_of_an_attack(plan, plan.target) < 1):
                move = waiting.short_of_a_charge(footwork, move)
        elif enemies and not plan and not (may_wait and waiting.should_wait(footwork)):
            goals = enemies if self._is_careless else enemies_to_approach(footwork)
            move = footwork.approach(goals, self._reach_against(goals[0]))
            move = waiting.short_of_a_charge(footwork, move) if move and may_wait else move
        is_for_the_fallen = plan and plan.target and plan.target.state != "up"
        if may_wait and not is_for_the_fallen and (post := waiting.post(footwork, move and move[0])):
            move, self._is_sole_target = post
        return move

    def _keeps_back(self, target: Someone) -> bool:
        """Someone who fights at close quarters does not give ground just to help an ally from afar."""
        if self._is_careless:
            return False
        is_helping = target.is_ally_of(self._me) and target.state == "up"
        return not is_helping or any(one.takes.reach >= SHOT for one in self._enemies)

    def _closing_in(self, footwork: Footwork, plan: Plan) -> Move | None:
        """Return a move toward an enemy, if the plan is only a poor substitute for an attack that is out of reach."""
        me, enemies = self._me, self._outlook.enemies
        if not enemies or (plan.target and plan.target.state != "up"):
            return None
        enemy = plan.target if plan.target and plan.target in enemies else most_urgent(self._enemies).who
        ways = rating_of(me, enemy).ways
        if not ways or plan.attack is ways[0].deed or not footwork.must_go_to(enemy, ways[0].reach):
            return None
        best, share = ways[0], self._share_of_an_attack(plan, enemy)
        if plan.target is enemy and not self._is_careless:
            share *= self._safety(footwork, enemy, plan.reach)
        if share >= 1:
            return None
        # A sprint gives up this turn's plan, for a better attack in each of the turns that the enemy lasts.
        turns = self.scales.turns_to_fell(enemy, best)
        move = footwork.approach([enemy], best.reach, may_sprint=(1 - share) * turns > share)
        return move if move and move[0] != position(me) else None

    def _share_of_an_attack(self, plan: Plan, enemy: Someone) -> float:
        """Return what the plan is worth, beside the best attack on this enemy."""
        ways = rating_of(self._me, enemy).ways
        if not ways or plan.attack is ways[0].deed:
            return 1
        return (plan.worth + 1e-9) / (ways[0].harm + 1e-9 if plan.is_a_blow else self._worth_of(enemy, ways[0]))

    def _reach_against(self, enemy: Someone) -> int:
        return max([way.reach for way in rating_of(self._me, enemy).ways], default=1)
