"""What a `destiny` sheet offers the autopilot."""

from collections.abc import Callable, Iterator

from affray.rules.destiny.attack import ranged_gear
from affray.rules.destiny.latest import Latest
from affray.rules.destiny.pools import TELEKINESIS_REACH
from affray.rules.destiny.sheet import Character, Sheet
from affray.ruleset import Deed, Judge, Play, Tactics, named, squares


class DestinyTactics(Tactics[Sheet]):
    def deeds(self, me: Character) -> Iterator[Deed]:
        yield from (Deed("attack"), Deed("aid", aim="fallen"))
        if gear := ranged_gear(me):
            yield Deed("attack", "ranged", reach=squares.ANY_DISTANCE, uses=gear, is_plain=True)
        if me.sheet.has("unicorn"):
            yield Deed("attack", "telekinesis", reach=TELEKINESIS_REACH, uses="telekinesis")
            yield Deed("aid", "telekinesis", "fallen", TELEKINESIS_REACH, uses="telekinesis")

    def react(self, play: Play[Sheet], heroes_too: bool, judge: Callable[[Character], Judge | None]) -> str:
        latest: Latest = play.shared.latest
        effects = latest.effects
        for other in play.shared.others:
            effects += other.effects
        for effect in effects:
            who = effect.state_after != effect.state_before and play.fighter(effect.who)
            if who and who.sheet.destiny and who.state == effect.state_after and (heroes_too or not who.is_hero):
                return f"destiny {named(who)}"
        if latest.hits or latest.kind != "attack" or latest.roller != play.fight.turn:
            return ""
        return _second_chance(play, latest, judge) if play.actor.sheet.destiny else ""

    def offers(self, who: Character) -> dict[str, int]:
        # Only the GM can say when a trait that is for nothing in particular applies.
        named_only = {one.name: 1 for one in who.sheet.traits if one.dice > 0 and not one.rolls}
        gear = {name: 1} if (name := ranged_gear(who)) else {}
        return {"Destiny": who.sheet.destiny, "telekinesis": who.sheet.has("unicorn"), **gear, **named_only}

    def remarks(self, who: Character) -> Iterator[str]:
        yield "Nobody surprises, and only those with ranged gear shoot."
        if who.sheet.destiny:
            yield "Destiny is spent to stay standing, or on a miss when that is worth more."


def _second_chance(play: Play[Sheet], miss: Latest, judge: Callable[[Character], Judge | None]) -> str:
    """A point that is kept undoes one blow, so it goes on a miss only if all of the dice hitting is worth more."""
    who, target = play.actor, play.fighters[miss.target or 0]
    # If an effect has harmed them since, the command would have to ask which they mean.
    is_plain = not any(effect.who == who.id for other in play.shared.others for effect in other.effects)
    scales = judge(who) if is_plain and target.state == "up" else None
    if scales is None or scales.harm(target, miss.dice) <= scales.harm(who, scales.usual_blow(who)):
        return ""
    return f"destiny {named(who)}" if scales.is_in_doubt else ""
