"""The one way of valuing a position.

A combatant has a threat, the harm that they do in a turn, and a toughness, the harm that it takes to fell them. A
side's strength is all the harm that it would do before its last member fell, if its enemies felled them in the best
order. An exchange of blows takes the same from both sides' strength, so the side with more wins, and a deed is worth
what it adds to the difference. That is why harm to a side is worth more while the side has more threat left.
"""

from collections.abc import Callable, Sequence
from functools import partial
from math import sqrt
from operator import attrgetter, itemgetter

from msgspec import Struct

from affray.fight.effect import EffectStep
from affray.fight.health import heal, health_of, maximum_of
from affray.fight.temperament import FLEES
from affray.tactics.ratings import HARMLESS, Form, Rating, Way, both_ratings, form_after, profile_of, rating_of
from affray.tactics.situation import recall, recall_of_two
from affray.tactics.trials import Impact, Someone

FOR_LATER = 0.6
"""What could be gained in a later turn counts for this share, since its chance may never come."""
_LEAST = 0.02
"""Everyone is taken to do at least this much harm, so that the harmless can still be put in order."""
_MOST_SCALE, _LEAST_SCALE = 3, 1 / 3
_LEAST_CHANCE = 0.05
_SAFE_LEAD = 3
"""A side that is this many times as strong as its enemies is not in doubt."""
_URGENCY, _THREAT = attrgetter("urgency"), attrgetter("threat")


def points_left(health: float, blow: float) -> float:
    """Return the harm that blows of this size must do to fell someone, with what the last of them wastes."""
    left = health - 0.5 + 0.5 * blow
    return left if left > blow else blow


class Matchup(Struct, gc=False):
    """How one combatant stands against one opponent."""

    who: Someone
    threat: float
    deals: Rating
    takes: Rating
    health: float
    left: float
    """The harm that the opponent's best blows must do to fell them."""
    urgency: float
    """How much threat the opponent would end in a turn of attacking them."""
    # `Valuation` fills in the rest.
    scale: float = 0
    """What one of their points is in the side's common measure, where a point is worth more if it is hard to take."""
    price: float = 0
    """What one of their points adds to their side's strength."""

    def set_threat(self, threat: float) -> None:
        self.urgency *= threat / self.threat
        self.threat = threat


def matchups_of(members: Sequence[Someone], opponent: Someone) -> list[Matchup]:
    points, found = opponent.play.rules.health_rules.points, []
    for one in members:
        deals, takes, spare_health = recall_of_two(both_ratings, one, opponent)
        if one is opponent or deals.is_partial or takes.is_partial:
            deals, takes, spare_health = both_ratings(one, opponent)
        health = points(one.sheet) + spare_health
        if FLEES in one.combatant.temperament:
            # They leave the fight at the start of their turn, once they are down to half.
            now, maximum = health_of(one), maximum_of(one)
            if now > maximum // 2:
                health = now - maximum // 2
            else:
                deals = HARMLESS
        left = points_left(health, takes.blow)
        threat = deals.harm + _LEAST
        found.append(Matchup(one, threat, deals, takes, health, left, threat * (takes.harm + 1e-9) / left))
    return found


def most_urgent(matchups: Sequence[Matchup]) -> Matchup:
    # With a few, a loop is twice as quick as `max` with a key.
    most = matchups[0]
    for one in matchups:
        if one.urgency > most.urgency:
            most = one
    return most


class _Side:
    def __init__(self, members: Sequence[Matchup], opponent: Someone, usual_harm: float) -> None:
        """Each member is measured against the one `opponent`, who does `usual_harm` to an ordinary member."""
        self.opponent, self.usual_harm = opponent, usual_harm + _LEAST
        self.matchups: dict[int, Matchup] = {}
        first, threat = members[0], 0.0
        for one in members:
            self.matchups[one.who.id] = one
            threat += one.threat
            if one.urgency > first.urgency:
                first = one
        most = first.urgency
        for one in members:
            one.scale = scale = self.scale(one.takes.harm)
            # Harm to the most urgent shortens the fight for all of their side. Harm to another may come too late.
            one.price = scale * (one.threat + (threat - one.threat) * sqrt(one.urgency / most))
        self.first, self.threat = first, threat
        self._strength = 0.0

    def lasts(self, member: Matchup | None = None) -> float:
        """Return the harm, in the common measure, by which the member will have fallen, or else the whole side."""
        least = member.urgency if member else 0
        return sum([one.left * one.scale for one in self.matchups.values() if one.urgency >= least])

    def strength(self) -> float:
        if not self._strength:
            so_far = 0.0
            for one in sorted(self.matchups.values(), key=_URGENCY, reverse=True):
                so_far += one.left * one.scale
                self._strength += one.threat * so_far
        return self._strength

    def scale(self, takes: float) -> float:
        scale = self.usual_harm / (takes + _LEAST)
        return _MOST_SCALE if scale > _MOST_SCALE else _LEAST_SCALE if scale < _LEAST_SCALE else scale

    def gain_from(self, threat: float, toughness: float) -> float:
        """Return the strength that one more member would add."""
        gain = 0.0
        for one in self.matchups.values():
            gain += min(threat * one.left * one.scale, one.threat * toughness)
        return threat * toughness + gain


class Valuation:
    """The position as one combatant sees it. Each worth is a gain for their side."""

    def __init__(self, me: Someone, allies: Sequence[Someone], enemies: Sequence[Matchup]) -> None:
        """Both lists have only those who are up, and neither is empty. The enemies stand against `me`."""
        rival = max(enemies, key=_THREAT)
        self.me, self._allies, self.rival = me, allies, rival.who
        self._theirs = _Side(enemies, me, rival.takes.harm)
        self._our_side: _Side | None = None
        self._for_our_side = 0.0

    @property
    def _ours(self) -> _Side:
        if self._our_side is None:
            rival = self.rival
            self._our_side = _Side(matchups_of(self._allies, rival), rival, rating_of(rival, self.me).harm)
        return self._our_side

    def _sides(self, who: Someone) -> tuple[_Side, float]:
        """Return their side, and the factor that turns its gain into ours.

        A side that is ahead does better to end the fight than to add to its lead, so its own strength counts for less.
        """
        if who.combatant.side != self.me.combatant.side:
            return self._theirs, -1
        ours = self._ours
        self._for_our_side = self._for_our_side or sqrt(min(self._theirs.strength() / ours.strength(), 1))
        return ours, self._for_our_side

    @property
    def is_in_doubt(self) -> bool:
        return self._ours.strength() < _SAFE_LEAD * self._theirs.strength()

    def attack(self, target: Someone, way: Way) -> float:
        matchup = self._theirs.matchups[target.id]
        return (way.harm + 1e-6) * matchup.left / points_left(matchup.health, way.blow) * matchup.price

    def point_of(self, who: Someone) -> float:
        """Return what one point of their health is worth."""
        side, sign = self._sides(who)
        return abs(sign) * side.matchups[who.id].price

    def friends_by_appeal(self) -> list[tuple[Matchup, float]]:
        """Return the rest of their side, the most tempting first, with how many times as tempting as they each is."""
        ours = self._ours.matchups
        mine = ours[self.me.id]
        found = [(one, one.price / one.scale * mine.scale / mine.price) for one in ours.values() if one is not mine]
        found.sort(key=itemgetter(1), reverse=True)
        return found

    def harm(self, who: Someone, amount: float, /) -> float:
        side, sign = self._sides(who)
        matchup = side.matchups.get(who.id)
        return abs(sign) * min(amount, matchup.left) * matchup.price if matchup else 0

    def usual_blow(self, who: Someone, /) -> float:
        return rating_of(self.rival, who).blow

    def impact(self, who: Someone, impact: Impact) -> float:
        """Return the worth of the harm and the healing."""
        side, sign = self._sides(who)
        if who.id not in side.matchups:
            can_wake = who.state == "down" and impact.healing and side is not self._theirs
            return sign * self._waking(who, side, impact) if can_wake else 0
        matchup = side.matchups[who.id]
        return sign * (impact.healing - min(impact.harm, impact.lands * matchup.left)) * matchup.price

    def _waking(self, who: Someone, ours: _Side, impact: Impact) -> float:
        form = recall(_once_woken, (who, self.rival))
        if form.deals is None:
            return 0
        left = points_left(impact.healing / impact.lands + form.spare_health, ours.first.takes.blow)
        threat, toughness = form.deals.harm + _LEAST, left * ours.scale(form.takes)
        own_part = threat * self._turns_once_woken(who, toughness) * self._theirs.threat
        return impact.lands * (ours.gain_from(threat, toughness) - threat * toughness + own_part)

    def _turns_once_woken(self, who: Someone, toughness: float) -> float:
        """Return the turns that they could expect. It matters which enemies would strike before their turn came."""
        order, enemies = who.play.fight.order, self._theirs.matchups
        now, survives, survives_to_act = order.index(self.me.id), 1.0, 1.0
        for other in order[now:] + order[:now]:
            if other == who.id:
                survives_to_act = survives
            elif other in enemies:
                misses = 1 - enemies[other].threat / toughness
                survives *= misses if misses > _LEAST_CHANCE else _LEAST_CHANCE
        return survives_to_act / (1 - survives) if survives < 1 else 0

    def one_more_ally(self) -> float:
        """Return the worth of a newcomer who is like the weakest of the side."""
        ours = self._ours
        return min(ours.gain_from(one.threat, one.left * one.scale) for one in ours.matchups.values())

    def opponent_of(self, who: Someone) -> Someone:
        return self.rival if who.is_ally_of(self.me) else self.me

    def change(
        self,
        who: Someone,
        form: Form,
        each_turn: Impact | None = None,
        usable: Callable[[Rating], float] = lambda rating: rating.harm,
        step: EffectStep = "free",
    ) -> float:
        """Return the worth of their having this form, for as long as it and they last.

        `each_turn` is what their new conditions do to them. `usable` gives the harm that they could do from here.
        `step` is the step that brings the change about.
        """
        side, sign = self._sides(who)
        other = self._ours if sign < 0 else self._theirs
        if (now := side.matchups.get(who.id)) is None:
            return 0
        if form.deals is None:
            return -sign * now.left * now.price
        deals = 0 if any(one.skips_turn for one in form.gained) else usable(form.deals)
        turns = min(form.turns, 0.5 + side.lasts(now) / other.threat, 0.5 + other.lasts() / side.threat)
        # A change that comes after the doer's chance to attack does nothing for this turn's attack.
        own_attacks = max(turns - 1, 0) if step in ("combat", "prep") else turns
        dealt = (
            (deals - usable(rating_of(who, side.opponent)))
            * other.threat
            * min(now.threat / (now.deals.harm + _LEAST), 1)
        )
        dealt *= own_attacks if who is self.me else turns
        taken = 0.0
        if form.takes != now.takes.harm:
            for attacker in other.matchups.values():
                more = _extra_harm(rating_of(attacker.who, who), now.takes, form.takes)
                taken += more * (own_attacks if attacker.who is self.me else turns)
        if not (sign < 0 and now is side.first):
            taken /= len(side.matchups)
        if each_turn:
            taken += (each_turn.harm - each_turn.healing) * turns
        shielded = form.spare_health - profile_of(who).spare_health
        return sign * (dealt + (shielded - min(taken, now.left)) * now.price)


def _once_woken(who: Someone, rival: Someone) -> Form:
    return form_after(who, rival, partial(heal, who, 1))


def _extra_harm(attacker: Rating, measured: Rating, after: float) -> float:
    """Return the harm that an attacker gains, if their chance to hit moves as far as the measured attacker's does."""
    if not (attacker.ways and measured.ways):
        return 0
    own, other = attacker.ways[0], measured.ways[0]
    if not (own.lands and other.lands):
        return 0
    chance = own.lands + (after / other.harm - 1) * other.lands
    return own.harm * (min(max(chance, 0), 1) / own.lands - 1)
