"""One process's share of a forecast: the autopilot plays everyone, through the rules that play a real fight."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from msgspec import Struct, field

from affray.base.errors import AffrayError, Refused, reason_of
from affray.commands.dispatch import SET_UP, run_line, with_dispatcher
from affray.commands.gm import rest
from affray.effects.reinforcements import is_contested
from affray.encounter.party import party_after, with_party
from affray.fight.answers import Answer, Diverged, Roller, TableAnswerer
from affray.fight.events import Ended
from affray.fight.places import make_room
from affray.fight.play import Play
from affray.fight.state import Encounter, Fight
from affray.forecast.offers import offers_of
from affray.forecast.random_answerer import RandomAnswerer
from affray.history.records import Player
from affray.history.run_action import play_for
from affray.history.tree import Action, History
from affray.ruleset.guard import RuleSetFailed
from affray.ruleset.registry import load_rules
from affray.tactics.pilot import Autopilot

ROUND_CAP = 100
"""A fight that has gone on for this many more rounds is a draw."""


class Scenario(Struct, frozen=True):
    fight: Fight
    unfinished: str | None
    """The action that is played first, from the answers that it has had so far."""
    answers: tuple[Answer, ...] = ()
    by: Player | None = None
    ruthless: bool = False
    """Foes finish off the fallen heroes in their reach."""
    later: tuple[Encounter, ...] = ()
    """The fights that the party goes on to, for as long as it wins."""
    rests: bool = False
    """Whether the party rests before each of those."""
    careless: bool = False
    """The heroes only close in and attack."""

    @classmethod
    def of_encounter(cls, encounter: Encounter) -> "Scenario":
        return cls(Fight.opening(encounter), SET_UP)

    @classmethod
    def of_action(cls, history: History, action: Action) -> "Scenario":
        if action.asking:
            return cls(history.fight_before(action), action.command, action.answers, action.by)
        return cls(action.fight, None)

    @property
    def sample(self) -> Fight:
        """One way in which the fight may start. The same combatants are up in all, unless an attack is under way."""
        return _finished(self, 0)[0] if self.unfinished == SET_UP else self.fight

    @property
    def sides(self) -> list[str]:
        return list(dict.fromkeys(self.fight.combatants[who].side for who in sorted(self.fight.order)))

    @property
    def heroes(self) -> list[int]:
        return [who for who in sorted(self.fight.order) if self.fight.combatants[who].hero]

    @property
    def heroes_side(self) -> str | None:
        """The side that has the most heroes."""
        by_side = Counter(self.fight.combatants[who].side for who in self.heroes)
        return by_side.most_common(1)[0][0] if by_side else None


class Tally(Struct):
    """It holds only counts, so it does not grow, and does not depend on which worker played which fight."""

    fights: int = 0
    attacks: int = 0
    wipeouts: int = 0
    """The draws in which nobody was left standing."""
    wins: Counter[str] = field(default_factory=Counter)
    standing: Counter[str] = field(default_factory=Counter)
    """By side, how many were still up, summed over its wins."""
    rounds: Counter[int] = field(default_factory=Counter)
    """The round in which each won fight ended."""
    drops: Counter[int] = field(default_factory=Counter)
    deaths: Counter[int] = field(default_factory=Counter)
    cleared: Counter[int] = field(default_factory=Counter)
    """In a campaign, how often the party won each fight, by the fight's place from 0."""
    survivors: Counter[int] = field(default_factory=Counter)
    """The same, for how many heroes were alive after it, summed over those wins."""
    used: set[tuple[int, str]] = field(default_factory=set)
    """The id of each who ever used something from their sheet, with its name."""
    careless: Counter[str] = field(default_factory=Counter)
    """Who won the further fights in which the heroes were careless. A draw has no name."""

    @property
    def draws(self) -> int:
        return self.fights - self.wins.total()

    def add(self, other: "Tally") -> None:
        self.fights += other.fights
        self.attacks += other.attacks
        self.wipeouts += other.wipeouts
        for counter in ("wins", "standing", "rounds", "drops", "deaths", "cleared", "survivors", "used", "careless"):
            getattr(self, counter).update(getattr(other, counter))


def simulate(scenario: Scenario, seed: int, numbers: Iterable[int]) -> Iterator[Tally]:
    """Yield the running tally after each fight. A fight's dice depend on the seed and its number alone."""
    rules, chance, tally = load_rules(scenario.fight.rules), RandomAnswerer(), Tally()
    heroes, start = scenario.heroes, scenario.fight if scenario.unfinished is None else None
    play = Play(rules, scenario.fight, chance, "simulation")
    with_dispatcher(play)
    offered = {one.id: offers for one in play.everyone() if any((offers := offers_of(one)).values())}
    for number in numbers:
        chance.source.seed(number << 64 | seed % 2**64)
        if start:
            play.rewind(start)
        elif scenario.unfinished == SET_UP and not scenario.answers:
            play.rewind(scenario.fight)
            play.events, throws = [], chance.throws
            run_line(play, SET_UP)
            start = play.fight if chance.throws == throws else None
        else:
            fight, rolled = _finished(scenario, number << 64 | seed % 2**64)
            play.rewind(fight)
            start = None if rolled else fight
        pilot = Autopilot(play, for_everyone=True, ruthless=scenario.ruthless, careless=scenario.careless)
        winner = _play_out(play, pilot, chance, heroes, tally)
        tally.used |= pilot.used
        for who, offers in offered.items():
            if unused := [name for name, had in offers.items() if had and (who, name) not in tally.used]:
                left = offers_of(play.fighters[who])
                tally.used.update((who, name) for name in unused if left.get(name, offers[name]) < offers[name])
        if scenario.later:
            _play_on(scenario, play, chance, winner, tally)
        yield tally


class Simulator:
    """A worker's simulation. It lasts from task to task, because it gets faster as its caches fill."""

    def __init__(self, scenario: Scenario, seed: int) -> None:
        self.tally = Tally()
        self._next_numbers = deque[int]()
        self._tallies = simulate(scenario, seed, iter(self._next_numbers.popleft, None))

    def play(self, fight_number: int) -> Tally:
        """Play one fight, and return the tally of all the fights so far."""
        self._next_numbers.append(fight_number)
        try:
            self.tally = next(self._tallies)
        except AffrayError as error:
            # A forecast has no `force`, so the advice to use it is left out.
            raise AffrayError(reason_of(error)) from None
        return self.tally


def _play_on(scenario: Scenario, play: Play[Any], chance: RandomAnswerer, winner: str | None, tally: Tally) -> None:
    """Take the party through the later fights, until it fails to win one."""
    dead: tuple[str, ...] = ()
    for place, following in enumerate((*scenario.later, None)):
        living = [one for one in play.everyone() if one.is_hero and one.state != "dead"]
        if not any(one.combatant.side == winner for one in living):
            return
        tally.cleared[place] += 1
        tally.survivors[place] += len(living)
        if following is None:
            return
        for hero in living if scenario.rests else ():
            rest(hero)
        party = party_after(play.fight, str(place), dead)
        dead = party.dead
        play = Play(play.rules, Fight.opening(with_party(following, party)), chance, "simulation")
        run_line(play, SET_UP)
        pilot = Autopilot(play, for_everyone=True, ruthless=scenario.ruthless)
        winner = _play_out(play, pilot, chance, (), Tally())


def _finished(scenario: Scenario, seed: int) -> tuple[Fight, bool]:
    """Play the unfinished action. Return the fight after it, and whether any dice were rolled."""
    roller = Roller(seed, 0, lambda _: True, lambda _: True)
    play = play_for(scenario.fight, scenario.by)
    play.answerer = TableAnswerer(scenario.answers, None, roller)
    play.set_mode("trial")
    try:
        run_line(play, scenario.unfinished or SET_UP)
    except RuleSetFailed:
        raise
    except (Refused, Diverged):
        return scenario.fight, bool(roller.drawn)
    return play.fight, bool(roller.drawn)


class _Stalemate:
    """Sees that a fight can go nowhere: it is as it was some rounds ago, and nothing since could have changed it."""

    def __init__(self, play: Play[Any], pilot: Autopilot, chance: RandomAnswerer) -> None:
        self._play, self._pilot, self._chance = play, pilot, chance
        self._activity: object = None
        self._seen: list[object] = []

    def is_reached(self) -> bool:
        """Call this as each round starts."""
        play, fight = self._play, self._play.fight
        # Without effects or a rule for each turn, the only other dice are those of attacks that cannot hurt.
        activity = self._pilot.hopeful_deeds, (fight.has_effects or bool(play.turn_rules)) and self._chance.throws
        if activity != self._activity:
            self._activity, self._seen = activity, []
            return False
        position = fight.map, [(one.at, one.state, one.hidden, one.sheet) for one in fight.combatants]
        is_repeated = position in self._seen
        self._seen.append(position)
        return is_repeated and not _is_something_due(fight)


def _is_something_due(fight: Fight) -> bool:
    everyone = [fight.combatants[who] for who in fight.order]
    # A stance is taken again in every round, so only a condition with a definition is waited for.
    will_end = any(held.until and held.definition is not None for one in everyone for held in one.conditions)
    is_coming = any(
        one.is_ready and (one.when == "round" or (one.when == "every round" and one.uses)) for one in fight.events
    )
    return will_end or is_coming or any(one.arrives for one in everyone)


def _find_the_hidden(play: Play[Any]) -> bool:
    """With nothing else left to do, a table would search. Return whether anyone was found."""
    hidden = [one for one in play.everyone() if one.state == "up" and one.combatant.hidden]
    for one in hidden:
        one.update(hidden=False)
    return bool(hidden)


def _play_out(
    play: Play[Any], pilot: Autopilot, chance: RandomAnswerer, heroes: Sequence[int], tally: Tally
) -> str | None:
    """Return the side that wins, if one does."""
    last_round = play.fight.round + ROUND_CAP - 1
    play.events = []
    play.emit(Ended(False))
    everyone = play.fighters
    dropped = {who for who in heroes if everyone[who].state in ("down", "dead")}
    goes_on = is_contested(play)
    stalemate, round_ = _Stalemate(play, pilot, chance), 0
    while goes_on:
        if play.fight.round != round_:
            round_ = play.fight.round
            if round_ > last_round or (stalemate.is_reached() and not _find_the_hidden(play)):
                break
        roster_changes, before = play.roster_changes, play.fight
        if play.fight.turn is not None:
            goes_on = pilot.take_turn()
        elif goes_on := is_contested(play):
            run_line(play, "next")
            goes_on = is_contested(play)
        if play.roster_changes != roster_changes:
            dropped.update([who for who in heroes if everyone[who].state in ("down", "dead")])
            if before.map:
                # A table does this after each command, but a simulation passes the turn with no command.
                make_room(play, before)
    fight, sides = play.fight, play.fight.sides_up()
    tally.fights += 1
    tally.attacks += pilot.attacks
    tally.wipeouts += not sides
    winner = sides.pop() if len(sides) == 1 and not is_contested(play) else None
    if winner is not None:
        tally.wins[winner] += 1
        tally.standing[winner] += sum(everyone[who].state == "up" for who in fight.order)
        tally.rounds[fight.round] += 1
    for who in dropped:
        tally.drops[who] += 1
        lost = everyone[who].state == "down" and winner not in (None, everyone[who].combatant.side)
        tally.deaths[who] += lost or everyone[who].state == "dead"
    return winner
