"""One process's share of a forecast: the autopilot plays everyone, through the rules that play a real fight."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator
from typing import Any

from msgspec import Struct

from affray.base.errors import AffrayError, Refused, reason_of
from affray.commands.dispatch import SET_UP, run_line, with_dispatcher
from affray.commands.gm import rest
from affray.encounter.party import party_after, with_party
from affray.fight.answers import Answer, Diverged, Roller, TableAnswerer
from affray.fight.play import Play
from affray.fight.state import Encounter, Fight
from affray.forecast.offers import offers_of
from affray.forecast.play_out import play_out
from affray.forecast.random_answerer import RandomAnswerer
from affray.forecast.tally import FIGHTS_TO_COMPARE, Tally
from affray.history.records import Player
from affray.history.run_action import play_for
from affray.history.tree import Action, History
from affray.ruleset.guard import RuleSetFailed
from affray.ruleset.registry import load_rules
from affray.tactics.pilot import Autopilot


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
    what_if: str = ""
    """A GM's command that is played before each fight."""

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
        everyone = (self.fight.combatants[who] for who in sorted(self.fight.present))
        return list(dict.fromkeys(one.side for one in everyone if not one.calm))

    @property
    def heroes(self) -> list[int]:
        return [who for who in sorted(self.fight.order) if self.fight.combatants[who].hero]

    @property
    def heroes_side(self) -> str | None:
        """The side that has the most heroes."""
        by_side = Counter(self.fight.combatants[who].side for who in self.heroes)
        return by_side.most_common(1)[0][0] if by_side else None


def simulate(scenario: Scenario, seed: int, numbers: Iterable[int]) -> Iterator[Tally]:
    """Yield the running tally after each fight. A fight's dice depend on the seed and its number alone."""
    rules, chance, tally = load_rules(scenario.fight.rules), RandomAnswerer(), Tally()
    heroes, start = scenario.heroes, scenario.fight if scenario.unfinished is None else None
    play = Play(rules, scenario.fight, chance, "simulation")
    with_dispatcher(play)
    side = scenario.heroes_side or next(iter(scenario.sides), "")
    offered = {one.id: offers for one in play.present() if any((offers := offers_of(one)).values())}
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
        if scenario.what_if:
            # The fight then gets the dice that it would have had without the command.
            dice, play.events = chance.source.getstate(), []
            run_line(play, scenario.what_if)
            chance.source.setstate(dice)
        pilot = Autopilot(play, for_everyone=True, ruthless=scenario.ruthless, careless=scenario.careless)
        winner = play_out(play, pilot, chance, heroes, tally)
        if winner == side and number < FIGHTS_TO_COMPARE:
            tally.won |= 1 << number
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
        winner = play_out(play, pilot, chance, (), Tally())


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
