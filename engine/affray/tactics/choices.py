"""What a combatant could do at one moment of their turn, and which of it is worth the most."""

from collections.abc import Collection, Iterator, Sequence
from functools import partial
from operator import attrgetter, itemgetter

from affray.fight.effect import Effect
from affray.fight.places import out_of_reach, position, squares_apart
from affray.fight.state import TIES
from affray.fight.ties import is_free_for
from affray.fight.turns import is_open
from affray.ruleset import routine
from affray.ruleset.line import Line
from affray.ruleset.rule_set import rules_of
from affray.ruleset.tactics import Deed
from affray.tactics import maneuvers, waiting, worth
from affray.tactics.effect_worth import of_an_effect
from affray.tactics.exposure import Safety
from affray.tactics.footwork import Footwork
from affray.tactics.orders import is_among, words_to_use
from affray.tactics.outlook import Outlook
from affray.tactics.priorities import enemies_to_approach, enemy_worth_a_journey, quarry_by_temperament, weighed_enemies
from affray.tactics.ratings import Rating, Way, profile_of, rating_of
from affray.tactics.scales import Scales, Standing, most_urgent, standings_of
from affray.tactics.trials import Someone
from affray.tactics.worth import Plan

_WORTH = attrgetter("worth")
_FARTHEST = 10_000
_FOR_STAYING = 1.15
"""An attack that needs no move is preferred by this factor, so that nobody leaves a fight for one barely better."""
_OUT_OF_REACH = 0.02
"""The share of its harm that an attack is worth, while it cannot be brought to bear."""
_FOR_GETTING_READY = 0.6
"""A turn that is spent on closing in, or on waiting to strike first, is worth this share of a blow."""
_LOST_BY_WAITING = 0.5
"""The share of a deed's worth that is lost if it waits until the enemy has come. It was fitted to random fights."""


class Choices:
    """`done` has the commands that the turn has already given. With no map, `footwork` is None.

    A method that takes `may_move` looks only at what is in reach now, unless that is true.
    """

    def __init__(
        self, me: Someone, outlook: Outlook, done: Collection[Line], is_careless: bool, footwork: Footwork | None
    ) -> None:
        self.me, self.outlook, self.is_careless = me, outlook, is_careless
        known, self._fight = me.combatant, me.play.fight
        self._done, self._footwork, self._profile = done, footwork, profile_of(me)
        self._standings: list[Standing] | None = None
        self._scales: Scales | None = None
        self._specials: Sequence[Effect] = ()
        self._steps: Collection[str] = self._profile.others
        """The steps in which they have something to do but strike a blow."""
        if (known.specials or known.items) and not (is_careless or known.hidden):
            self._specials = [one for one in known.effects if one.when == "use" and known.can_use(one)]
            self._steps = [*self._steps, *[one.takes for one in self._specials]]
        self.quarry = quarry_by_temperament(me, outlook.enemies) if known.temperament else None
        """The enemy whom they go after before any other."""
        if outlook.stakes and footwork and self._fight.step == "move" and not self.quarry:
            self.quarry = enemy_worth_a_journey(self.enemies, footwork)

    @property
    def enemies(self) -> list[Standing]:
        if self._standings is None:
            if self.is_careless:
                self._standings = standings_of(self.outlook.enemies, self.me)
            else:
                self._standings = weighed_enemies(self.me, self.outlook, self._footwork)
        return self._standings

    @property
    def scales(self) -> Scales:
        if self._scales is None:
            # With no enemy in sight, the doer is measured against themselves.
            me = self.me
            self._scales = Scales(me, self.outlook.allies, self.enemies or standings_of([me], me))
        return self._scales

    @property
    def may_wait(self) -> bool:
        return self.me.is_hero and not (self.is_careless or self.quarry or self.outlook.faces_heroes)

    @property
    def has_only_blows(self) -> bool:
        return not self._steps

    def is_in_reach(self, target: Someone | None, reach: int) -> bool:
        return not (target and (self._footwork or target.combatant.aloft) and out_of_reach(self.me, target, reach))

    def _can_get_at(self, target: Someone | None, reach: int, may_move: bool) -> bool:
        if self.is_in_reach(target, reach):
            return True
        return bool(may_move and self._footwork and target and self._footwork.spots(target, reach))

    def best_for_combat(self) -> Plan | None:
        blow = self.best_blow(may_move=False)
        return self.better_than(blow, may_move=False) or blow

    def best_for(self, step: str, is_attacking: bool = False) -> Plan | None:
        """Return the best plan for any step but combat."""
        if step not in self._steps or (step == "prep" and not is_open(self.me.play, "prep")):
            return None
        plans = self._other_plans(step, is_attacking)
        useful = [one for one in plans if one.worth > 0 and self.is_in_reach(one.target, one.reach)]
        return max(useful, key=_WORTH) if useful else None

    def best_blow(self, may_move: bool) -> Plan | None:
        """Return the best attack, or power that only does harm."""
        if self.outlook.helpless and (finishing := self._finishing_blow(may_move)):
            return finishing
        me, enemies, footwork = self.me, self.enemies, self._footwork
        only_attacks, ranked = self._fight.attacks_made, []
        if enemies and not (
            footwork or self.quarry or only_attacks or self.is_careless or TIES in self._fight.features
        ):
            target = most_urgent(enemies)
            return worth.for_a_blow(target.who, target.takes.ways[0]) if target.takes.ways else None
        for place, standing in enumerate(enemies, me.id):
            enemy, urgency, rating = standing.who, standing.urgency, standing.takes
            furthest, ways = 0, rating.ways
            if footwork and may_move and ways[1:] and not self.is_careless:
                ways = self._without_rash_ways(footwork, enemy, ways)
            for way in ways:
                # A weaker way is of use only for its longer reach.
                if way.reach <= furthest or (only_attacks and not self._may_follow(way)):
                    continue
                if TIES in self._fight.features and not is_free_for(me, way.name, enemy):
                    continue
                if self.is_careless and not (_is_obvious(way, rating) or me.combatant.routine):
                    continue
                furthest, is_near = way.reach, self.is_in_reach(enemy, way.reach)
                if self.is_careless:
                    # They take the nearest enemy. Of several as near, each hero has their own.
                    distance = squares_apart(me, enemy) if footwork and position(enemy) else 0
                    rank = is_near - (distance + place % len(enemies) / len(enemies)) / _FARTHEST
                else:
                    rank = urgency * (way.harm + 1e-9) / (rating.harm + 1e-9) * (_FOR_STAYING if is_near else 1)
                if is_near or may_move:
                    ranked.append(((enemy is self.quarry, rank), is_near, enemy, way))
        ranked.sort(key=itemgetter(0), reverse=True)
        for _, is_near, enemy, way in ranked:
            if is_near or (footwork and self._is_worth_going_to(footwork, enemy, way)):
                return worth.for_a_blow(enemy, way)
        return None

    def _may_follow(self, way: Way) -> bool:
        """Return whether it can be made after another attack of the same step."""
        return routine.is_left(self.me, way.name, not way.is_attack) if self.me.combatant.routine else way.is_attack

    def _is_worth_going_to(self, footwork: Footwork, enemy: Someone, way: Way) -> bool:
        spots = footwork.spots(enemy, way.reach)
        if not (spots and self.may_wait):
            return bool(spots)
        harm = waiting.quietest(footwork, spots)[1]
        if not harm and footwork.exposure.is_idle(enemy) and enemy not in enemies_to_approach(footwork):
            # Nobody is coming, but there is a more pressing enemy to go to.
            harm = footwork.exposure.safest(enemy, spots)[1]
        return not self.is_worth_waiting(harm, worth.for_a_blow(enemy, way))

    def is_worth_waiting(self, harm: float, plan: Plan | None) -> bool:
        """Return whether they gain by putting off the plan, or else their advance, if that saves them this harm."""
        if not harm:
            return False
        gain = self.worth_of(plan) if plan else self.worth_of_getting_ready
        return self.scales.harm(self.me, harm) > _LOST_BY_WAITING * gain

    def _finishing_blow(self, may_move: bool) -> Plan | None:
        blows = [(one, way) for one in self.outlook.helpless for way in rating_of(self.me, one).ways if way.is_attack]
        blows = [(one, way) for one, way in blows if not self._fight.attacks_made or self._may_follow(way)]
        blows = [(one, way) for one, way in blows if is_free_for(self.me, way.name, one)]
        near = [(one, way) for one, way in blows if self.is_in_reach(one, way.reach)]
        for one, way in (*near, *blows):
            if self._can_get_at(one, way.reach, may_move):
                return worth.for_a_blow(one, way)
        return None

    def _without_rash_ways(self, footwork: Footwork, enemy: Someone, ways: tuple[Way, ...]) -> tuple[Way, ...]:
        """Leave out the stronger ways, if a weaker one gains more in safety than it loses in harm."""
        if all(way.reach <= ways[0].reach for way in ways):
            return ways
        worths = [way.harm * self.worth_of_safety(footwork.safety(enemy, way.reach)) for way in ways]
        return ways[worths.index(max(worths)) :]

    def worth_of_safety(self, safety: Safety) -> float:
        """Return how many times as much a blow is worth, for being struck from a square that has this safety."""
        times = safety.times_safer
        if safety.passed_on:
            # Harm that allies take instead is not saved. It only changes who falls first.
            threat = self.strongest_against(self.scales.rival).harm
            times *= 1 + safety.passed_on * (self.scales.gain_from_falling_last(threat) - 1)
        # No square is safe from what an enemy's fall would end, such as a countdown.
        stake = max([one.stake for one in self.enemies], default=0)
        return 1 / (stake + (1 - stake) / times)

    def strongest_against(self, enemy: Someone) -> Rating:
        """Return the most that they could do to the enemy, even if they would first have to change weapons."""
        best = rating_of(self.me, enemy)
        for deed in self._profile.others.get("prep", ()):
            if deed.aim == "self" and not (deed.is_scarce or (self.is_careless and deed.uses)):
                ready = worth.form_after_own(deed, self.me, enemy).deals
                best = ready if ready and ready.harm > best.harm else best
        return best

    def better_than(self, blow: Plan | None, may_move: bool) -> Plan | None:
        """Return the best special, power or first aid for the combat step, if it is worth more than the blow."""
        outlook = self.outlook
        has_others = "combat" in self._steps
        is_finishing = blow and blow.target and blow.target.state != "up"
        if self._fight.attacks_made:
            return None if blow else self._rest_of_the_routine()
        others = maneuvers.shoves(self.me, outlook.enemies, lambda: self.scales) if self._may_shove else []
        if not (has_others or outlook.fallen or others) or self.is_careless or is_finishing:
            return None
        others += self._other_plans("combat", may_move=may_move) if has_others else ()
        can_get_at = partial(self._can_get_at, may_move=may_move)
        if outlook.fallen and (aid := worth.best_first_aid(self.me, lambda: self.scales, outlook.fallen, can_get_at)):
            others.append(aid)
        if not others:
            return None
        least = self.worth_of(blow)
        others.sort(key=_WORTH, reverse=True)
        for other in others:
            if other.worth <= least:
                break
            if self._can_get_at(other.target, other.reach, may_move):
                return other
        return None

    @property
    def _may_shove(self) -> bool:
        return bool(self._footwork and self._footwork.board.chasms and not self.is_careless)

    def _rest_of_the_routine(self) -> Plan | None:
        """Return the best of a routine's specials that do more than harm, which are not among the blows."""
        me = self.me
        left = [one for one in self._specials if me.combatant.routine and routine.is_left(me, one.name, True)]
        plans = (plan for one in left for plan in worth.for_a_special(me, lambda: self.scales, one))
        return max((one for one in plans if self.is_in_reach(one.target, one.reach)), key=_WORTH, default=None)

    def worth_of(self, plan: Plan | None) -> float:
        """Return what the plan is worth on the scales. For a blow, the specials that a hit sets off count too."""
        if not (plan and plan.way and plan.target):
            return plan.worth if plan else 0
        known, way = self.me.combatant, plan.way
        total = self.scales.attack(plan.target, way)
        for effect in known.effects if way.is_attack else ():
            if effect.when == "hit" and known.can_use(effect):
                total += (
                    (1 if effect.only_with or effect.only_if else known.attacks)
                    * way.lands
                    * of_an_effect(self.scales, effect, plan.target)
                )
        return total

    @property
    def worth_of_a_usual_blow(self) -> float:
        """What their best blow would be worth, if the most urgent enemy were in its reach."""
        enemy = most_urgent(self.enemies)
        return self.worth_of(worth.for_a_blow(enemy.who, enemy.takes.ways[0])) if enemy.takes.ways else 0

    @property
    def worth_of_getting_ready(self) -> float:
        return _FOR_GETTING_READY * self.worth_of_a_usual_blow

    def stance_or(self, plan: Plan | None, is_sole_target: bool) -> Plan | None:
        """Enemies who have a choice of targets would go round a stance, so it is weighed only when they have none."""
        is_of_use = bool(plan and plan.worth)
        if not self._profile.stances or (is_of_use and not is_sole_target) or self._fight.attacks_made:
            return plan
        if not self.outlook.enemies or (plan and not (plan.attack and plan.target in self.outlook.enemies)):
            return plan
        best = max((self._for_themselves(deed, is_sole_target) for deed in self._profile.stances), key=_WORTH)
        return best if best.worth > (self.worth_of(plan) if is_of_use else 0) else plan

    def _other_plans(self, step: str, is_attacking: bool = False, may_move: bool = False) -> Iterator[Plan]:
        outlook = self.outlook
        for deed in self._profile.others.get(step, ()):
            if self._was_given(deed.verb) or (self.is_careless and deed.uses):
                continue
            if deed.aim != "self":
                targets = outlook.enemies if deed.aim == "enemy" else [*outlook.allies, *outlook.fallen]
                if targets := worth.those_who_need(deed, targets):
                    yield from worth.for_others(self.scales, deed, targets)
            elif step != "free" or is_attacking:
                yield self._for_themselves(deed, is_sole_target=False)
        for effect in self._specials:
            if effect.takes != step or self._was_given(words_to_use(rules_of(self.me.play), effect.name)):
                continue
            if worth.is_kept_for_later(self.me, lambda: self.scales, effect):
                continue
            yield from worth.for_a_special(self.me, lambda: self.scales, effect)
            if effect.area and may_move and self._footwork:
                goals = self._footwork.ways_to_reach(outlook.enemies, worth.reach_of_an_area(effect))
                yield from worth.for_an_area_after_a_move(lambda: self.scales, self.me, effect, goals)

    def _was_given(self, start: str) -> bool:
        """Each deed is done once in a turn, even if it takes no step."""
        return bool(self._done) and is_among(start, self._done)

    def _for_themselves(self, deed: Deed, is_sole_target: bool) -> Plan:
        return worth.for_themselves(self.scales, deed, self._usable, is_sole_target)

    def _usable(self, rating: Rating) -> float:
        """Return the most harm that these ways could do in the next turn, if the enemy stayed or charged.

        Harm that can be done in safety counts for more.
        """
        footwork, least = self._footwork, _OUT_OF_REACH * rating.harm
        if not (footwork and self.outlook.enemies):
            return rating.harm
        for way in rating.ways:
            if near := next((one for one in footwork.enemies if footwork.spots(one, way.reach)), None):
                return max(way.harm * self.worth_of_safety(footwork.safety(near, way.reach)), least)
            if footwork.here & footwork.exposure.danger:
                return max(way.harm, least)
        return least


def _is_obvious(way: Way, rating: Rating) -> bool:
    """Return whether even a careless hero would think of it."""
    return way.deed.is_plain or (way.is_attack and not (way.deed.uses and rating.ways[1:]))
