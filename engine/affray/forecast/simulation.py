"""One process's share of a forecast: the autopilot plays everyone, through the rules that play a real fight."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from msgspec import Struct, field

from affray.base.errors import AffrayError, Refused, reason_of
from affray.commands.autopilot import Autopilot
from affray.commands.dispatch import SET_UP, run_command, run_line, with_dispatcher
from affray.commands.gm import rest
from affray.effects.reinforcements import is_contested
from affray.encounter.party import party_after, with_party
from affray.fight.answers import Answer, Diverged, Roller, TableAnswerer
from affray.fight.events import Ended
from affray.fight.play import Play
from affray.fight.state import Encounter, Fight
from affray.forecast.random_answerer import RandomAnswerer
from affray.history.records import Player
from affray.history.run_action import play_for
from affray.history.tree import Action, History
from affray.ruleset.guard import RuleSetFailed
from affray.ruleset.registry import load_rules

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

    @property
    def draws(self) -> int:
        return self.fights - self.wins.total()

    def add(self, other: "Tally") -> None:
        self.fights += other.fights
        self.attacks += other.attacks
        for counter in ("wins", "standing", "rounds", "drops", "deaths", "cleared", "survivors"):
            getattr(self, counter).update(getattr(other, counter))


def simulate(scenario: Scenario, seed: int, numbers: Iterable[int]) -> Iterator[Tally]:
    """Yield the running tally after each fight. A fight's dice depend on the seed and its number alone."""
    rules, chance, tally = load_rules(scenario.fight.rules), RandomAnswerer(), Tally()
    heroes, start = scenario.heroes, scenario.fight if scenario.unfinished is None else None
    play = Play(rules, scenario.fight, chance, narrating=False)
    with_dispatcher(play)
    act_on = chance.act_on if rules.tactics.attacks_repeat else None
    for number in numbers:
        fight = start
        if fight is None:
            fight, rolled = _finished(scenario, number << 64 | seed % 2**64)
            start = None if rolled else fight
        chance.source.seed(number << 64 | seed % 2**64)
        play.rewind(fight)
        pilot = Autopilot(play, run_command, act_on, for_everyone=True, ruthless=scenario.ruthless)
        winner = _play_out(play, pilot, heroes, tally)
        if scenario.later:
            _play_on(scenario, play, winner, tally)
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


def _play_on(scenario: Scenario, play: Play[Any], winner: str | None, tally: Tally) -> None:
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
        play = Play(play.rules, Fight.opening(with_party(following, party)), play.answerer, narrating=False)
        run_line(play, SET_UP)
        winner = _play_out(
            play, Autopilot(play, run_command, None, for_everyone=True, ruthless=scenario.ruthless), (), Tally()
        )


def _finished(scenario: Scenario, seed: int) -> tuple[Fight, bool]:
    """Play the unfinished action. Return the fight after it, and whether any dice were rolled."""
    roller = Roller(seed, 0, lambda _: True, lambda _: True)
    play = play_for(scenario.fight, scenario.by)
    play.answerer, play.narrating = TableAnswerer(scenario.answers, None, roller), False
    try:
        run_line(play, scenario.unfinished or SET_UP)
    except RuleSetFailed:
        raise
    except (Refused, Diverged):
        return scenario.fight, bool(roller.drawn)
    return play.fight, bool(roller.drawn)


def _play_out(play: Play[Any], pilot: Autopilot, heroes: Sequence[int], tally: Tally) -> str | None:
    """Return the side that wins, if one does."""
    last_round = play.fight.round + ROUND_CAP - 1
    play.events = []
    play.emit(Ended(False))
    everyone = play.fighters
    dropped = {who for who in heroes if everyone[who].state in ("down", "dead")}
    goes_on = is_contested(play.fight)
    while goes_on and play.fight.round <= last_round:
        roster_changes = play.roster_changes
        if play.fight.turn is not None:
            goes_on = pilot.take_turn()
        elif goes_on := is_contested(play.fight):
            run_command(play, "next")
            goes_on = is_contested(play.fight)
        if heroes and play.roster_changes != roster_changes:
            dropped.update([who for who in heroes if everyone[who].state in ("down", "dead")])
    fight, sides = play.fight, play.fight.sides_up()
    tally.fights += 1
    tally.attacks += pilot.attacks
    winner = sides.pop() if len(sides) == 1 and not is_contested(fight) else None
    if winner is not None:
        tally.wins[winner] += 1
        tally.standing[winner] += sum(everyone[who].state == "up" for who in fight.order)
        tally.rounds[fight.round] += 1
    for who in dropped:
        tally.drops[who] += 1
        lost = everyone[who].state == "down" and winner not in (None, everyone[who].combatant.side)
        tally.deaths[who] += lost or everyone[who].state == "dead"
    return winner
