"""The order, first aid, checks and contests (D2, D3, D6)."""

from functools import partial
from itertools import combinations

from affray.base.errors import Refused
from affray.fight.odds import odds_of
from affray.fight.places import ANY_DISTANCE, out_of_reach, require_reach
from affray.fight.play import Play
from affray.fight.questions import Odds, Option
from affray.fight.state import STEPS
from affray.fight.turns import use_step
from affray.rules.destiny.approaches import TELEKINESIS_REACH, means_of, reach_of, read_approach, variations
from affray.rules.destiny.pools import USUAL, Approach, Pool, hits_text, pool, roll
from affray.rules.destiny.sheet import STATS, Character, Latest, Sheet, remember, stats_in_play
from affray.ruleset.health import heal_if_alive
from affray.ruleset.targets import opponents, pick_target, target_options
from affray.ruleset.words import Words


def aid(play: Play[Sheet], words: Words) -> None:
    medic = play.actor
    if words:
        patient = words.fighter(play)
        approach = read_approach(medic, words, ["telekinesis"])
        require_reach(medic, patient, reach_of(approach))
    else:
        patient, approach = _ask_patient(medic, words)
    tend(medic, patient, approach)


def tend(medic: Character, patient: Character, approach: Approach) -> None:
    """D6: Mind, healing 1 a hit."""
    play, dice = medic.play, aid_pool(medic, approach)
    hits, working = roll(medic, "D6", "gives first aid", dice)
    play.tell("D6", medic, " tends ", patient, means_of(approach), working=working, result=hits_text(hits))
    play.score(hits > 0, hits, "healing")
    if hits:
        heal_if_alive(patient, hits)
    remember(play, Latest("aid", medic.id, patient.id, dice.dice, hits=hits))


def aid_pool(medic: Character, approach: Approach) -> Pool:
    return pool(medic, approach, ("mind",), "aid")


def check(play: Play[Sheet], words: Words) -> None:
    who = play.actor
    _check(who, *(_named_check(who, words) if words else _ask_check(who)))


def _check(who: Character, approach: Approach, need: int, rival: Character | None, theirs: Approach) -> None:
    """D3: against a number of hits, or against someone."""
    play = who.play
    if rival is not None:
        _contest(who, approach, rival, theirs)
        return
    dice = pool(who, approach, (), "check")
    hits, working = roll(who, "D3", f"makes a check, needing {hits_text(need)}", dice)
    result = f"{hits_text(hits)} of {need} needed, {'succeeds' if hits >= need else 'fails'}"
    made = f" makes a check{means_of(approach)}"
    play.tell("D3", who, made, working=working, result=result, tone="good" if hits >= need else "bad")
    play.score(hits >= need, hits, "hits")
    remember(play, Latest("check", who.id, dice=dice.dice, need=need, hits=hits))


def _contest(who: Character, approach: Approach, rival: Character, theirs: Approach) -> None:
    play = who.play
    if rival.id == who.id:
        raise Refused(f"Name someone else for {who.name} to contest")
    if any("telekinesis" in one.kinds for one in (approach, theirs)):
        require_reach(who, rival, TELEKINESIS_REACH)
    dice = pool(who, approach, (), "check", "contest")
    hits, working = roll(who, "D3", "contests", dice)
    play.tell("D3", who, " challenges ", rival, means_of(approach), working=working, result=hits_text(hits))
    their_dice = their_hits = 0
    if rival.state == "up":
        their_pool = pool(rival, theirs, approach.stats, "check", "contest")
        their_dice, (their_hits, working) = their_pool.dice, roll(rival, "D3", "resists", their_pool)
        play.tell("D3", rival, " resists", working=working, result=hits_text(their_hits))
    play.score(hits > their_hits)
    if hits == their_hits:
        play.tell("D3", "The contest is a tie, and nothing changes")
    else:
        play.tell("D3", who if hits > their_hits else rival, " wins the contest", tone="good")
    remember(play, Latest("contest", who.id, rival.id, dice.dice, 1, hits, their_dice, their_hits))


def initiative(who: Character) -> tuple[int, ...]:
    """D2: the highest Grace, and on a tie heroes."""
    return -who.sheet.grace, 0 if who.combatant.hero else 1


def _named_check(who: Character, words: Words) -> tuple[Approach, int, Character | None, Approach]:
    approach, theirs, need, rival, step = USUAL, USUAL, 0, None, None
    while words:
        if not need and words.take(["need"]):
            need = words.number("how many hits", 1, 100)
        elif rival is None and words.take(["vs", "against"]):
            rival = words.fighter(who.play)
        elif step is None and (step := words.take(STEPS[:-1])):
            use_step(who.play, step)
        elif rival and (fuller := theirs.taking(rival, words, ["telekinesis"])):
            theirs = fuller
        elif not rival and (fuller := approach.taking(who, words, ["telekinesis"])):
            approach = fuller
        else:
            words.finish([*STATS, "need", "vs", "telekinesis"])
    if not approach.stats:
        raise words.refusal("Say which stat")
    if need and rival:
        raise Refused("A contest goes to whoever has more hits; leave out `need`")
    return approach, need or 1, rival, theirs


def _ask_patient(medic: Character, words: Words) -> tuple[Character, Approach]:
    longest = TELEKINESIS_REACH if medic.sheet.has("unicorn") else 1

    def approach(patient: Character) -> Approach:
        return Approach((), ("telekinesis",) * bool(longest > 1 and out_of_reach(medic, patient, 1)))

    def odds(patient: Character) -> Odds:
        return odds_of(medic.play, partial(tend, medic, patient, approach(patient)))

    patient = pick_target(medic, words, "D6", "tend", helping=True, reach=longest, odds=odds)
    return patient, approach(patient)


def _ask_check(who: Character) -> tuple[Approach, int, Character | None, Approach]:
    options = []
    for word, kinds, traits in variations(who):
        for stat in stats_in_play(who.play.fight.house_rules):
            approach = Approach((stat,), kinds, traits)
            detail, group = str(pool(who, approach, (), "check")), f"use {word}" if word else ""
            options.append(Option(f"{stat} {word}".strip(), approach, stat.title(), stat[0], detail, group=group))
    stats = stats_in_play(who.play.fight.house_rules)
    sums = [summed for size in range(2, len(stats) + 1) for summed in combinations(stats, size)]
    for place, summed in enumerate(sums, 1):
        approach, label = Approach(summed), " + ".join(summed).title()
        key, detail = str(place) if place < 10 else "", str(pool(who, approach, (), "check"))
        options.append(Option("+".join(summed), approach, label, key, detail, group="add stats together"))
    approach = who.choose("D3", f"Which stat does {who.name} check?", options)

    def odds(against: tuple[int, Character | None]) -> Odds:
        return odds_of(who.play, partial(_check, who, approach, *against, USUAL))

    against: list[Option[tuple[int, Character | None]]] = [
        Option(
            f"need {need}",
            (need, None),
            hits_text(need),
            str(need),
            aliases=(str(need),),
            odds=partial(odds, (need, None)),
            odds_are="succeeds",
        )
        for need in range(1, 6)
    ]
    contests = ((one, (1, one)) for one in opponents(who))
    reach = TELEKINESIS_REACH if "telekinesis" in approach.kinds else ANY_DISTANCE
    against += target_options(who, contests, reach=reach, group="contest someone", odds=odds, odds_are="wins")
    need, rival = who.choose("D3", "How many hits does it need?", against)
    return approach, need, rival, USUAL
