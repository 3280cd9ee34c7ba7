"""An attack (D4)."""

from functools import partial

from affray.fight.odds import odds_of, trying
from affray.fight.places import ANY_DISTANCE, out_of_reach, require_reach
from affray.fight.play import Play
from affray.fight.questions import Odds, Option
from affray.rules.destiny.approaches import means_of, reach_of, read_approach, variations
from affray.rules.destiny.health import harm
from affray.rules.destiny.pools import Approach, Pool, hits_text, pool, roll
from affray.rules.destiny.sheet import Character, Latest, Sheet, Stat, remember
from affray.ruleset.targets import pick_target, require_attackable
from affray.ruleset.words import Words

ATTACK_WORDS = ("melee", "surprise", "ranged", "telekinesis")
_USUAL_STATS: dict[str, tuple[Stat, ...]] = {"melee": ("body",), "surprise": ("body", "grace"), "ranged": ("grace",)}
_KEYS = {"melee": "m", "surprise": "s", "ranged": "g"}
_IF = {"surprise": ", if unseen", "ranged": ", with something to throw"}
_VERBS = {"melee": "attacks", "surprise": "surprises", "ranged": "shoots at"}


def attack(play: Play[Sheet], words: Words) -> None:
    attacker, guided = play.actor, not words
    target = _ask_target(attacker, words) if guided else words.fighter(play)
    require_attackable(attacker, target)
    approach = _ask_attack(attacker, target) if guided else read_approach(attacker, words, ATTACK_WORDS)
    manner = _manner(approach)
    # A surprise can be a shot, but nothing else is also melee.
    if "melee" in approach.kinds and manner != "melee":
        play.warn(f"Both `melee` and `{manner}` are given, and this attack is `{manner}`")
    if play.fight.map:
        require_reach(attacker, target, reach_of(approach))
    _strike(attacker, target, approach)


def _strike(attacker: Character, target: Character, approach: Approach) -> None:
    """D4: there is no defense roll, and each hit is 1 damage."""
    play, dice = attacker.play, _attack_pool(attacker, approach)
    hits, working = roll(attacker, "D4", "attacks", dice)
    if play.narrating:
        verb, means = _VERBS[_manner(approach)], means_of(approach)
        play.tell("D4", attacker, f" {verb} ", target, means, working=working, result=hits_text(hits))
    play.score(hits > 0, hits, "damage")
    remember(play, Latest("attack", attacker.id, target.id, dice.dice, hits=hits, effects=(harm(target, hits),)))


def _manner(approach: Approach) -> str:
    return "surprise" if "surprise" in approach.kinds else "ranged" if "ranged" in approach.kinds else "melee"


def _attack_pool(attacker: Character, approach: Approach) -> Pool:
    manner = _manner(approach)
    return pool(attacker, approach, _USUAL_STATS[manner], "attack", manner)


def is_armed_for_range(who: Character) -> bool:
    return any("ranged" in trait.rolls for trait in who.sheet.traits)


def usual_manner(attacker: Character, target: Character) -> str:
    """Whichever has more dice. A surprise is the GM's to grant, so it is never the usual one."""
    if out_of_reach(attacker, target, 1):
        return "ranged"
    if not attacker.sheet.traits or not is_armed_for_range(attacker):
        return "melee"
    return max(("melee", "ranged"), key=lambda manner: _attack_pool(attacker, Approach((), (manner,))).dice)


def _ask_target(attacker: Character, words: Words) -> Character:
    def odds(target: Character) -> Odds:
        return odds_of(
            attacker.play, partial(_strike, attacker, target, Approach((), (usual_manner(attacker, target),)))
        )

    return pick_target(attacker, words, "D4", "attack", reach=ANY_DISTANCE, odds=odds)


def _ask_attack(attacker: Character, target: Character) -> Approach:
    options = []
    for word, kinds, traits in variations(attacker):
        for manner in _USUAL_STATS:
            approach = Approach((), (manner, *kinds), traits)
            answer, group = f"{manner} {word}".strip(), f"use {word}" if word else ""
            detail, warning = str(_attack_pool(attacker, approach)), out_of_reach(attacker, target, reach_of(approach))
            detail += _IF.get(manner, "") * (manner == "surprise" or not (kinds or is_armed_for_range(attacker)))
            odds = trying(_strike, attacker, target, approach)
            options.append(
                Option(
                    answer,
                    approach,
                    manner.title(),
                    _KEYS[manner],
                    detail,
                    warning,
                    group,
                    odds=odds,
                    odds_are_secret=True,
                )
            )
    return attacker.choose("D4", f"How does {attacker.name} attack?", options, usual_manner(attacker, target))
