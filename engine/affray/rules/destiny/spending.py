"""D7, D8: Destiny is spent after the fact, on the latest rolled action or hazard, and puts its results right."""

from msgspec.structs import replace

from affray.rules.destiny.health import HEALTH, hurt
from affray.rules.destiny.latest import Effect, Latest, Shared
from affray.rules.destiny.pools import hits_text
from affray.rules.destiny.sheet import Character, Sheet
from affray.ruleset import Option, Play, Refused, Words, heal, pick_actor, turns
from affray.ruleset.wording import shortened


def spend(play: Play[Sheet], words: Words) -> None:
    who = words.only_fighter(play) if words else _ask_who(play)
    causes = _causes(who)
    if not causes:
        raise Refused(f"The latest roll neither failed {who.name} nor went against them, so there is nothing to change")
    play.require(who.sheet.destiny > 0, f"{who.name} has no Destiny left")
    latest, left = _ask_cause(who, causes) if causes[1:] else causes[0], who.sheet.destiny
    who.change(destiny=max(left - 1, 0))
    play.tell("D7", who, " spends Destiny", working=f"{left} → {who.sheet.destiny}", tone="good")
    if latest.kind == "contest":
        changed = _win_contest(who, latest)
    else:
        changed = _succeed(who, latest) if latest.roller == who.id else _escape(who, latest)
    shared: Shared = play.shared
    others = tuple(changed if one is latest else one for one in shared.others)
    play.share(Shared(changed if shared.latest is latest else shared.latest, shared.things, others))


def could_spend(play: Play[Sheet]) -> list[Character]:
    """Return who could spend Destiny now. The fallen come first, since they have the most to lose."""
    able = [one for one in play.everyone() if one.sheet.destiny and _causes(one)]
    return sorted(able, key=lambda one: one.state == "up")


def offer(play: Play[Sheet]) -> str:
    """The key names whose point it would spend, since that may be the other side's."""
    able = could_spend(play)
    if len(able) == 1:
        return f"{shortened(able[0].name, 16)}'s Destiny"
    return "Destiny" if able else ""


def _causes(who: Character) -> list[Latest]:
    return [one for one in (who.play.shared.latest, *who.play.shared.others) if _is_a_cause(who, one)]


def _ask_cause(who: Character, causes: list[Latest]) -> Latest:
    """E6: effects may have harmed them since the latest action. Whatever felled them is suggested."""
    options, suggested = list[Option[Latest]](), ""
    for place, cause in enumerate(causes, 1):
        harm = next((one for one in cause.effects if one.who == who.id), None)
        answer = cause.kind if all(one.value.kind != cause.kind for one in options) else f"{cause.kind} {place}"
        detail = f"undo {harm.health_lost} harm" if harm else "succeed after all"
        options.append(Option(answer, cause, f"The {cause.kind}", str(place) if place < 10 else "", detail))
        if harm and harm.state_after != harm.state_before:
            suggested = answer
    return who.choose("D7", f"On what does {who.name} spend Destiny?", options, suggested)


def _is_a_cause(who: Character, latest: Latest) -> bool:
    if latest.kind == "contest":
        mine, theirs = latest.hits, latest.target_hits
        return (who.id == latest.roller and mine <= theirs) or (who.id == latest.target and theirs <= mine)
    if latest.roller == who.id and latest.hits < latest.need:
        return latest.target is None or latest.target in who.play.fight.order
    return any(effect.who == who.id and _harmed(effect) for effect in latest.effects)


def _harmed(effect: Effect) -> bool:
    return effect.health_lost > 0 or effect.state_after != effect.state_before


def _succeed(who: Character, latest: Latest) -> Latest:
    """D8: every die counts as a hit, or as many as were needed."""
    play = who.play
    reach = latest.dice * (2 if play.house_rule("destiny_reach") == "possible" else 1)
    play.require(latest.need <= reach, f"Even Destiny cannot make {hits_text(latest.need)} of {latest.dice}d10")
    hits = max(latest.dice, latest.need)
    play.tell("D8", who, " succeeds after all", result=hits_text(hits), tone="good")
    if latest.target is None:
        play.score(True)
        return replace(latest, hits=hits)
    target = play.fighters[latest.target]
    if latest.kind == "aid":
        heal(target, hits, who)
        return replace(latest, hits=hits)
    play.note_hit(who, target)
    return replace(latest, hits=hits, effects=(hurt(target, hits, who),))


def _escape(who: Character, latest: Latest) -> Latest:
    """D8, D9: the harm is undone, for them alone. Whatever the GM has changed since stays changed."""
    effect = next(effect for effect in latest.effects if effect.who == who.id)
    lost_a_turn = turns.was_skipped(who)
    if who.state == effect.state_after != effect.state_before:
        who.become(effect.state_before)
    spared = " is spared, and still unconscious" if who.state == "down" else " is spared"
    who.play.tell("D8" if latest.kind == "attack" else "D9", who, spared, tone="good")
    if effect.health_lost:
        before = who.sheet
        who.change(health=min(before.health + effect.health_lost, before.max_health))
        who.play.tell("D8", who, " has the harm undone", working=HEALTH.working(before, who.sheet), tone="good")
        HEALTH.settle(who, before)
    if lost_a_turn and who.state == "up":
        turns.give_back_turn(who, "D12")
    return replace(latest, hits=0, effects=tuple(other for other in latest.effects if other is not effect))


def _win_contest(who: Character, latest: Latest) -> Latest:
    """All of their dice hit and none of the other's do, since either change alone could leave a tie."""
    who.play.tell("D8", who, " wins the contest after all", tone="good")
    if who.id == latest.roller:
        who.play.score(True)
        return replace(latest, hits=latest.dice, target_hits=0)
    return replace(latest, hits=0, target_hits=max(latest.target_dice, 1))


def _ask_who(play: Play[Sheet]) -> Character:
    able = could_spend(play)
    if not able:
        raise Refused("Nobody with Destiny failed the latest roll, or had it go against them")
    return pick_actor(able, "D7", "Who spends Destiny?")
