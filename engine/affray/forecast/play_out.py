"""Has the autopilot play one fight, or one whole dungeon, to its end."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from affray.commands.dispatch import run_line, take_in_the_alerted
from affray.commands.dungeon import break_off
from affray.effects.reinforcements import is_contested
from affray.fight import conditions
from affray.fight.events import Ended
from affray.fight.exploring import aware_foes
from affray.fight.perception import Perception
from affray.fight.places import make_room
from affray.fight.play import Fighter, Play
from affray.fight.state import Fight
from affray.fight.turns import pass_turn
from affray.forecast.random_answerer import RandomAnswerer
from affray.forecast.tally import Tally
from affray.tactics.crawl import Crawl
from affray.tactics.pilot import Autopilot

ROUND_CAP = 100
"""A fight that has gone on for this many more rounds is a draw."""
_ROUNDS_OF_FIRST_AID = 2
"""How long a party that has won a fight in a dungeon goes on tending its fallen."""
_ROUNDS_OUT_OF_SIGHT = 3
"""After this many rounds in which the party has seen no enemy, it goes back to exploring."""
_STEPS_FOR_EACH_GOAL = 10


def play_out(
    play: Play[Any], pilot: Autopilot, chance: RandomAnswerer, heroes: Sequence[int], tally: Tally
) -> str | None:
    """Return the side that wins, if one does."""
    play.events = []
    play.emit(Ended(False))
    game, everyone = _Game(play, pilot, chance, heroes), play.fighters
    if play.fight.field.fog:
        game.crawl()
    else:
        game.fight()
    fight, sides = play.fight, play.fight.sides_up()
    tally.fights += 1
    tally.attacks += pilot.attacks
    tally.wipeouts += not sides
    is_settled = len(sides) == 1 and (game.has_cleared() if fight.exploring else not is_contested(play))
    winner = next(iter(sides)) if is_settled else None
    if winner is not None:
        tally.wins[winner] += 1
        tally.standing[winner] += sum(everyone[who].state == "up" for who in fight.order)
        tally.rounds[fight.round] += 1
    if fight.party_side in sides:
        tally.standing_ends += 1
        tally.left_over.update(one.id for one in play.present() if game.is_left_over(one))
    elif fight.field.fog:
        tally.falls[game.place] += 1
    for who in game.dropped:
        tally.drops[who] += 1
        lost = everyone[who].state == "down" and winner not in (None, everyone[who].combatant.side)
        tally.deaths[who] += lost or everyone[who].state == "dead"
    return winner


class _Game:
    def __init__(self, play: Play[Any], pilot: Autopilot, chance: RandomAnswerer, heroes: Sequence[int]) -> None:
        self._play, self._pilot, self._chance, self._heroes = play, pilot, chance, heroes
        self._start = play.fight
        self.dropped: set[int] = set()
        self.place = ""
        """In a dungeon, where the party's latest fight or step was."""
        self._note_the_fallen()

    def is_left_over(self, one: Fighter[Any]) -> bool:
        """Someone who was calm from the start is no enemy that the party had to get at."""
        was_calm = one.id < len(self._start.combatants) and self._start.combatants[one.id].calm
        return one.state == "up" and one.combatant.side != self._start.party_side and not was_calm

    def has_cleared(self) -> bool:
        """A crawl is no win if the party could get at nobody at all."""
        foes = [one for one in self._play.fighters if one.combatant.side != self._start.party_side]
        return any(one.state != "up" for one in foes) or not any(map(self.is_left_over, foes))

    def _note_the_fallen(self) -> None:
        everyone = self._play.fighters
        self.dropped.update([who for who in self._heroes if everyone[who].state in ("down", "dead")])

    def fight(self) -> None:
        play, pilot = self._play, self._pilot
        last_round, goes_on = play.fight.round + ROUND_CAP - 1, is_contested(play)
        stalemate, round_ = _Stalemate(play, pilot, self._chance), 0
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
                self._note_the_fallen()
                if before.map:
                    # A table does this after each command, but a simulation passes the turn with no command.
                    make_room(play, before)

    def crawl(self) -> None:
        play, crawl = self._play, Crawl(self._play)
        fight = play.fight
        for _ in range(_STEPS_FOR_EACH_GOAL * (len(fight.field.rooms) + len(fight.present))):
            take_in_the_alerted(play)
            self.place = _place_of(aware_foes(play) or play.everyone()) or self.place
            if not play.fight.exploring:
                self.fight()
                self._tend_the_fallen()
            self._note_the_fallen()
            if play.fight.party_side not in play.fight.sides_up():
                return
            if not play.fight.exploring:
                conditions.end_all_timed(play)
                break_off(play, aware_foes(play))
            elif not crawl.go_on():
                return

    def _tend_the_fallen(self) -> None:
        play = self._play
        last_round = play.fight.round + _ROUNDS_OF_FIRST_AID
        while play.fight.round <= last_round and play.fight.sides_up() == {play.fight.party_side}:
            if not any(one.is_hero and one.state == "down" for one in play.everyone()):
                return
            pass_turn(play)
            if play.fight.turn is not None:
                self._pilot.play_turn()


def _place_of(fighters: Sequence[Fighter[Any]]) -> str:
    """Return the room that most of them are in, or else a square."""
    squares = [one.combatant.at for one in fighters if one.combatant.at]
    rooms = Counter(room.name for at in squares if (room := fighters[0].play.fight.field.room_at(at)))
    return rooms.most_common(1)[0][0] if rooms else next(iter(squares), "")


class _Stalemate:
    """Sees that a fight can go nowhere: it is as it was some rounds ago, and nothing since could have changed it."""

    def __init__(self, play: Play[Any], pilot: Autopilot, chance: RandomAnswerer) -> None:
        self._play, self._pilot, self._chance = play, pilot, chance
        self._activity: object = None
        self._seen: list[object] = []
        self._rounds_out_of_sight = 0

    def is_reached(self) -> bool:
        """Call this as each round starts."""
        play, fight = self._play, self._play.fight
        if fight.field.fog:
            in_sight = Perception(fight, fight.party_side).recorded.who
            sees_an_enemy = any(fight.combatants[who].state == "up" for who in in_sight if who in fight.order)
            self._rounds_out_of_sight = 0 if sees_an_enemy else self._rounds_out_of_sight + 1
            if self._rounds_out_of_sight > _ROUNDS_OUT_OF_SIGHT:
                return True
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
