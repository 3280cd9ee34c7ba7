"""How the autopilot fights under `destiny`."""

from operator import attrgetter

from affray.rules.destiny.attack import is_armed_for_range, usual_manner
from affray.rules.destiny.sheet import Character, Sheet
from affray.ruleset import Play, Tactics, named, squares

_HEALTH = attrgetter("sheet.health")


class DestinyTactics(Tactics[Sheet]):
    summary = "Only those with ranged gear shoot, and nobody surprises. Destiny is spent only to stay standing."
    attacks_repeat = True

    def reach(self, me: Character, target: Character) -> int:
        return squares.ANY_DISTANCE if is_armed_for_range(me) else 1

    def pick(self, me: Character, near: list[Character]) -> Character:
        return min(near, key=_HEALTH)

    def attack(self, me: Character, target: Character) -> str:
        shoots = me.sheet.traits and usual_manner(me, target) == "ranged"
        return f"attack {named(target)} ranged" if shoots else f"attack {named(target)}"

    def react(self, play: Play[Sheet], heroes_too: bool) -> str:
        effects = play.shared.latest.effects
        for other in play.shared.others:
            effects += other.effects
        for effect in effects:
            who = effect.state_after != effect.state_before and play.fighter(effect.who)
            if who and who.sheet.destiny and who.state == effect.state_after and (heroes_too or not who.is_hero):
                return f"destiny {named(who)}"
        return ""
