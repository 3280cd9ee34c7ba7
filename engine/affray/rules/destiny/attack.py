"""D4: an attack has no defense roll, and each hit is 1 damage."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from affray.rules.destiny.health import hurt
from affray.rules.destiny.latest import Latest, remember
from affray.rules.destiny.pools import Approach, Pool, hits_text, pool, read_approach, roll, variations
from affray.rules.destiny.sheet import Character, Sheet, Stat
from affray.ruleset import Attack, Option, Refused, Words, squares

_USUAL_STATS: dict[str, tuple[Stat, ...]] = {"melee": ("body",), "surprise": ("body", "grace"), "ranged": ("grace",)}
_VERBS = {"melee": "attacks", "surprise": "surprises", "ranged": "shoots at"}
_KEYS = {"melee": "m", "surprise": "s", "ranged": "g"}


class DestinyAttack(Attack[Sheet, Approach, Latest]):
    rule, cover_modifier = "D4", -1

    def roll(self, attacker: Character, targets: Sequence[Character], way: Approach) -> Latest | None:
        dice, verb = _attack_pool(attacker, way), _VERBS[_manner(way)]
        hits, working = roll(attacker, "D4", "attacks", dice)
        attacker.play.tell("D4", attacker, f" {verb} ", targets, way.means, working=working, result=hits_text(hits))
        latest = Latest("attack", attacker.id, targets[0].id, dice.dice, hits=hits)
        if not hits:
            remember(attacker.play, latest)
        return latest if hits else None

    def land(self, attacker: Character, target: Character, hit: Latest) -> int:
        remember(attacker.play, replace(hit, effects=(hurt(target, hit.hits, attacker),)))
        return hit.hits

    def read(self, actor: Character, target: Character, words: Words) -> Approach:
        approach = read_approach(actor, words, list(_VERBS))
        # A surprise can be a shot, but nothing else is also melee.
        if "melee" in approach.kinds and (manner := _manner(approach)) != "melee":
            raise Refused(f"Both `melee` and `{manner}` are given; keep one")
        return approach

    def names_of_attacks(self, attacker: Character) -> Sequence[str]:
        return ("melee", "ranged", "surprise")

    def name_of_attack(self, attacker: Character, way: Approach) -> str:
        return _manner(way)

    def in_melee(self, attacker: Character, target: Character) -> Approach:
        return Approach(kinds=("melee",))

    def reach(self, actor: Character) -> int:
        return squares.ANY_DISTANCE

    def reach_of(self, actor: Character, way: Approach) -> int:
        return way.reach

    def usual(self, actor: Character, target: Character, word: str) -> Approach:
        return Approach(kinds=(usual_manner(actor, target),))

    def ask(self, actor: Character, target: Character, usual: Approach) -> Approach:
        options = []
        for word, variation in variations(actor):
            for manner, key in _KEYS.items():
                way = replace(variation, kinds=(manner, *variation.kinds))
                detail, warning = str(_attack_pool(actor, way)), squares.out_of_reach(actor, target, way.reach)
                if manner == "surprise":
                    detail += ", if unseen"
                elif manner == "ranged" and not (variation.kinds or ranged_gear(actor)):
                    detail += ", with something to throw"
                one = Option(
                    f"{manner} {word}".strip(), way, manner.title(), key, detail, warning, word and f"use {word}"
                )
                options.append(replace(one, odds=partial(self.odds, actor, target, way), odds_are_secret=True))
        return actor.choose("D4", f"How does {actor.name} attack?", options, _manner(usual))


def _manner(approach: Approach) -> str:
    return next((manner for manner in ("surprise", "ranged") if manner in approach.kinds), "melee")


def _attack_pool(attacker: Character, approach: Approach) -> Pool:
    manner = _manner(approach)
    return pool(attacker, approach, _USUAL_STATS[manner], "attack", manner)


def ranged_gear(who: Character) -> str:
    """Return the name of their first trait that is for shooting, if they have one."""
    return next((trait.name for trait in who.sheet.traits if "ranged" in trait.rolls), "")


def usual_manner(attacker: Character, target: Character) -> str:
    """Return whichever has more dice. Only the GM grants a surprise, so it is never the usual one."""
    return "ranged" if squares.out_of_reach(attacker, target, 1) else _stronger_manner(attacker)


def _stronger_manner(attacker: Character) -> str:
    if not ranged_gear(attacker):
        return "melee"
    return max(("melee", "ranged"), key=lambda manner: _attack_pool(attacker, Approach(kinds=(manner,))).dice)
