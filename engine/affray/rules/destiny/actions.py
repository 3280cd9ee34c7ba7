"""Attacks, first aid, checks, contests and flight (D3, D4, D6, D10)."""

from collections.abc import Sequence

from affray.commands.gm import heal_if_alive
from affray.commands.targets import opponents, pick_target, require_attackable, target_options
from affray.commands.words import Words
from affray.errors import Refused
from affray.fight.places import ANY_DISTANCE, out_of_reach, require_reach
from affray.fight.play import Play
from affray.fight.questions import Option
from affray.fight.state import STEPS
from affray.fight.turns import use_step
from affray.rules.destiny.health import harm
from affray.rules.destiny.pools import Approach, Pool, hits_text, pool, roll
from affray.rules.destiny.sheet import STATS, Character, Latest, Sheet, Stat, remember, stats_in_play

ATTACK_WORDS = ("melee", "surprise", "ranged", "telekinesis")
_USUAL_STATS: dict[str, list[Stat]] = {"melee": ["body"], "surprise": ["body", "grace"], "ranged": ["grace"]}
_KEYS = {"melee": "m", "surprise": "s", "ranged": "g"}
_VERBS = {"melee": "attacks", "surprise": "surprises", "ranged": "shoots at"}


def attack(play: Play[Sheet], words: Words) -> None:
    """D4: there is no defense roll, and each hit is 1 damage."""
    attacker, guided = play.actor, not words
    target = words.fighter(play) if words else pick_target(attacker, words, "D4", "attack", reach=ANY_DISTANCE)
    require_attackable(attacker, target)
    approach = _ask_attack(attacker, target) if guided else _approach(attacker, words, ATTACK_WORDS)
    require_reach(attacker, target, _reach(approach))
    dice = _attack_pool(attacker, approach)
    hits, working = roll(attacker, "D4", "attacks", dice)
    verb, means = _VERBS[_manner(approach)], _means(approach)
    play.tell("D4", attacker, f" {verb} ", target, means, working=working, result=hits_text(hits))
    remember(play, Latest("attack", attacker.id, target.id, dice.dice, hits=hits, effects=(harm(target, hits),)))


def _manner(approach: Approach) -> str:
    return next((kind for kind in ("surprise", "ranged") if kind in approach.kinds), "melee")


def _reach(approach: Approach) -> int:
    """D10: telekinesis reaches 6 squares. These rules have no ranges, so a shot reaches whatever it can see."""
    return 6 if "telekinesis" in approach.kinds else ANY_DISTANCE if "ranged" in approach.kinds else 1


def _means(approach: Approach) -> str:
    return " by telekinesis" if "telekinesis" in approach.kinds else ""


def _attack_pool(attacker: Character, approach: Approach) -> Pool:
    manner = _manner(approach)
    stats = approach.stats or _USUAL_STATS[manner]
    return pool(attacker, Approach(stats, approach.kinds, approach.traits), "attack", manner)


def aid(play: Play[Sheet], words: Words) -> None:
    """D6: Mind, healing 1 a hit."""
    medic = play.actor
    guided, longest = not words, 6 if medic.sheet.has("unicorn") else 1
    patient = words.fighter(play) if words else pick_target(medic, words, "D6", "tend", helping=True, reach=longest)
    approach = _approach(medic, words, ["telekinesis"])
    if guided and longest > 1 and out_of_reach(medic, patient, 1):
        approach.kinds.append("telekinesis")
    if not guided:
        require_reach(medic, patient, _reach(approach))
    approach.stats = approach.stats or ["mind"]
    dice = pool(medic, approach, "aid")
    hits, working = roll(medic, "D6", "gives first aid", dice)
    play.tell("D6", medic, " tends ", patient, _means(approach), working=working, result=hits_text(hits))
    if hits:
        heal_if_alive(patient, hits)
    remember(play, Latest("aid", medic.id, patient.id, dice.dice, hits=hits))


def check(play: Play[Sheet], words: Words) -> None:
    """D3: against a number of hits, or against someone."""
    who = play.actor
    approach, need, rival, theirs = _named_check(who, words) if words else _ask_check(who)
    if rival is not None:
        _contest(who, approach, rival, theirs)
        return
    dice = pool(who, approach, "check")
    hits, working = roll(who, "D3", f"makes a check, needing {hits_text(need)}", dice)
    result = f"{hits_text(hits)} of {need} needed, {'succeeds' if hits >= need else 'fails'}"
    made = f" makes a check{_means(approach)}"
    play.tell("D3", who, made, working=working, result=result, tone="good" if hits >= need else "bad")
    remember(play, Latest("check", who.id, dice=dice.dice, need=need, hits=hits))


def _contest(who: Character, approach: Approach, rival: Character, theirs: Approach) -> None:
    play = who.play
    if rival.id == who.id:
        raise Refused(f"Name someone else for {who.name} to contest")
    dice = pool(who, approach, "check", "contest")
    hits, working = roll(who, "D3", "contests", dice)
    play.tell("D3", who, " challenges ", rival, _means(approach), working=working, result=hits_text(hits))
    their_dice = their_hits = 0
    if rival.state == "up":
        their_pool = pool(
            rival, Approach(theirs.stats or approach.stats, theirs.kinds, theirs.traits), "check", "contest"
        )
        their_dice, (their_hits, working) = their_pool.dice, roll(rival, "D3", "resists", their_pool)
        play.tell("D3", rival, " resists", working=working, result=hits_text(their_hits))
    if hits == their_hits:
        play.tell("D3", "The contest is a tie, and nothing changes")
    else:
        play.tell("D3", who if hits > their_hits else rival, " wins the contest", tone="good")
    remember(play, Latest("contest", who.id, rival.id, dice.dice, 1, hits, their_dice, their_hits))


def cannot_fly(who: Character) -> str:
    if who.sheet.can_fly or who.combatant.flies:
        return ""
    return f"{who.name} is under half health, and grounded" if who.sheet.has("winged") else f"{who.name} has no wings"


def initiative(who: Character) -> tuple[int, ...]:
    """D2: the highest Grace, and on a tie heroes."""
    return -who.sheet.grace, 0 if who.combatant.hero else 1


def _approach(who: Character, words: Words, kinds: Sequence[str]) -> Approach:
    approach = Approach()
    while approach.take(who, words, kinds):
        pass
    words.finish([*STATS, *kinds, *(trait.name for trait in who.sheet.traits)])
    return approach


def _named_check(who: Character, words: Words) -> tuple[Approach, int, Character | None, Approach]:
    approach, theirs, need, rival = Approach(), Approach(), 0, None
    while words:
        if words.take(["need"]):
            need = words.number("how many hits", 1, 100)
        elif rival is None and words.take(["vs", "against"]):
            rival = words.fighter(who.play)
        elif step := words.take(STEPS[:-1]):
            use_step(who.play, step)
        elif not (theirs if rival else approach).take(rival or who, words, ["telekinesis"]):
            words.finish([*STATS, "need", "vs", "telekinesis"])
    if not approach.stats:
        raise words.refusal("Say which stat")
    if need and rival:
        raise Refused("A contest goes to whoever has more hits; leave out `need`")
    return approach, need or 1, rival, theirs


def _variations(who: Character) -> list[tuple[str, list[str], list[str]]]:
    """Each group that a question offers: the word that picks it, its kinds, and its traits."""
    groups: list[tuple[str, list[str], list[str]]] = [("", [], [])]
    if who.sheet.has("unicorn"):
        groups.append(("telekinesis", ["telekinesis"], []))
    return groups + [(one.name, [], [one.name]) for one in who.sheet.traits if one.dice and not one.rolls]


def _ask_attack(attacker: Character, target: Character) -> Approach:
    options = []
    for word, kinds, traits in _variations(attacker):
        for manner in _USUAL_STATS:
            approach = Approach([], [manner, *kinds], traits)
            answer, group = f"{manner} {word}".strip(), f"use {word}" if word else ""
            detail, warning = str(_attack_pool(attacker, approach)), out_of_reach(attacker, target, _reach(approach))
            options.append(Option(answer, approach, manner.title(), _KEYS[manner], detail, warning, group))
    # A surprise is the GM's to grant, so it is never the suggestion.
    melee, _, ranged = (_attack_pool(attacker, option.value).dice for option in options[:3])
    armed_for_range = any("ranged" in trait.rolls for trait in attacker.sheet.traits)
    suggested = "ranged" if options[0].warning or (armed_for_range and ranged > melee) else "melee"
    return attacker.choose("D4", f"How does {attacker.name} attack?", options, suggested)


def _ask_check(who: Character) -> tuple[Approach, int, Character | None, Approach]:
    options = []
    for word, kinds, traits in _variations(who):
        for stat in stats_in_play(who.play.fight.house_rules):
            approach = Approach([stat], kinds, traits)
            detail, group = str(pool(who, approach, "check")), f"use {word}" if word else ""
            options.append(Option(f"{stat} {word}".strip(), approach, stat.title(), stat[0], detail, group=group))
    approach = who.choose("D3", f"Which stat does {who.name} check?", options)
    against: list[Option[tuple[int, Character | None]]] = [
        Option(f"need {need}", (need, None), hits_text(need), str(need), aliases=(str(need),)) for need in range(1, 6)
    ]
    against += target_options(who, ((one, (1, one)) for one in opponents(who)), group="contest someone")
    need, rival = who.choose("D3", "How many hits does it need?", against)
    return approach, need, rival, Approach()
