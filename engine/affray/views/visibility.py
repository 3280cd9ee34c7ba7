"""Decides which combatants a seat may see, and whose sheets."""

from msgspec import Struct

from affray.battlefield.grid import Map
from affray.fight.events import Event, TurnBegan
from affray.fight.perception import Perception, is_secret, side_of_a_seat
from affray.fight.state import Combatant, Fight
from affray.fight.turns import pass_turn
from affray.history.tree import Action
from affray.ruleset.registry import read_only_play


class Visibility(Struct, frozen=True):
    own: frozenset[int] | None = None
    """The ids of the seat's own combatants. The set is empty for a spectator, and None for the GM."""

    @property
    def gm(self) -> bool:
        return self.own is None

    def plays(self, who: int) -> bool:
        return self.own is None or who in self.own

    def sees(self, fight: Fight, who: int) -> bool:
        return self.own is None or not is_secret(fight, who, self.own)

    def has_met(self, fight: Fight, who: int) -> bool:
        """Like `sees`, but someone who has gone out of sight still counts."""
        return self.sees(fight, who) or not (fight.combatants[who].hidden or who in fight.never_seen)

    def perception(self, fight: Fight) -> Perception:
        """The GM is given the party's."""
        return Perception(fight, side_of_a_seat(fight, self.own or ()))

    def map(self, fight: Fight) -> Map:
        return fight.field.drawn if self.gm else self.perception(fight).map

    def sees_sheet(self, fight: Fight, who: int) -> bool:
        if self.own is None or who in self.own:
            return True
        one, everyone = fight.combatants[who], fight.combatants
        if not self.own:
            return one.hero and self.sees(fight, who)
        is_an_ally = any(mine < len(everyone) and everyone[mine].side == one.side for mine in self.own)
        return is_an_ally and one.aware is not False and self.sees(fight, who)

    def hides_the_turn(self, fight: Fight) -> bool:
        return fight.turn is not None and not self.sees(fight, fight.turn)

    def ahead(self, action: Action) -> tuple[Fight, list[Event]]:
        """Return the fight after the action as it appears to this seat, and the further events that lead there.

        A gap in the turns would reveal a hidden combatant, or a wait for secret dice. So the turn appears to have
        passed to whoever is next.
        """
        if self.own is None:
            return action.fight, []
        fight, is_held_up = action.fight.as_players_name_it(), action.secret_wait == "between turns"
        if not (fight.has_turns and (is_held_up or self.hides_the_turn(fight))):
            return fight, []
        play = read_only_play(fight)
        play.turn_rules = ()
        if not any(one.state == "up" and self.sees(fight, one.id) for one in play.everyone()):
            play.emit(TurnBegan(None))
        elif is_held_up:
            pass_turn(play)
        while self.hides_the_turn(play.fight):
            pass_turn(play)
        return play.fight, play.events


GM, SPECTATOR = Visibility(), Visibility(frozenset())


def is_friendly(combatant: Combatant) -> bool:
    return combatant.hero or combatant.side == "party"
