"""The GM's `damage` and `heal`."""

from typing import Any

from msgspec.structs import replace

from affray.base.errors import NothingToDo, Refused
from affray.base.text import fold
from affray.commands.harm_text import Harm
from affray.effects.meaning import read_effect_line
from affray.effects.triggers import effects_on
from affray.fight.blows import has_done_its_worst, is_critical
from affray.fight.events import Dealt
from affray.fight.health import can_be_healed, harm, heal
from affray.fight.play import Fighter, Play
from affray.language.amounts import LARGEST, Amount
from affray.language.selectors import TARGET
from affray.ruleset.command import Command, names_and_groups
from affray.ruleset.dice import roll_dice
from affray.ruleset.rule_set import rules_of


def _total(play: Play[Any], fighters: list[Fighter[Any]], intent: Harm, what: str) -> int:
    """E4: dice are rolled once for all. The GM rolls them, unless they belong to an effect that has a bearer."""
    dice, bearer = intent.amount.notation, play.context.effect.bearer if play.context.effect else None
    is_seen = not all(one.is_secret for one in fighters)
    if dice.isdigit():
        if intent.reason or intent.amount.scale:
            working = str(intent.amount) if intent.amount.scale else ""
            play.tell("E4", f"{dice} {what}", working=working, result=intent.reason, tone="note", secret=not is_seen)
        return min(int(dice), LARGEST)
    twice = intent.amount.scale == "critical" or (what == "damage" and all(map(is_critical, fighters)))
    title = f"{bearer.name if bearer else 'The GM'} rolls {what}: {dice}{', with the dice twice' if twice else ''}"
    with play.within(
        asking=replace(play.context.asking, secret=play.context.asking.secret or bearer is None or not is_seen)
    ):
        total, working = roll_dice(bearer or fighters[0], "E4", title, dice, twice)
    total = min(max(total, 0), LARGEST)
    rolls = (bearer, f" rolls {what}") if bearer else (f"The GM rolls {what}",)
    secret = play.context.effect.is_secret if play.context.effect else False
    play.tell("E4", *rolls, working=f"{working} = {total}", result=intent.reason, secret=secret or not is_seen)
    return total


def _damage(play: Play[Any], intent: Harm) -> None:
    fighters = intent.who.all(play)
    if not intent.amount.text:
        for whole in _dealt_by_the_effect(play) if play.context.effect else [_just_dealt(play, intent)]:
            _deal(play, fighters, replace(whole, kind=whole.kind or intent.kind, reason=whole.reason or intent.reason))
        return
    total = _deal(play, fighters, intent)
    if play.context.effect:
        play.context.effect.dealt.append((intent, total))
    else:
        play.emit(Dealt(total, intent.kind, intent.reason))


def _just_dealt(play: Play[Any], intent: Harm) -> Harm:
    if play.fight.dealt is None:
        raise Refused("No damage has been typed since the latest check or turn; say half of what, as in `9 half`")
    total, kind, reason = play.fight.dealt
    return Harm(intent.who, Amount(str(total), "half"), kind, reason)


def _dealt_by_the_effect(play: Play[Any]) -> list[Harm]:
    """Return half of each `damage target` in this effect's `do`: of the same roll, if there was one."""
    assert play.context.effect
    halves, dealt = [], list(play.context.effect.dealt)
    for line in [read_effect_line(text, play) for text in play.context.effect.do]:
        whole = line.intent
        if not (line.command.does == "harm" and isinstance(whole, Harm) and line.names(TARGET)):
            continue
        if not whole.amount.text:
            raise Refused("`half` belongs in `else`, where it is half of the damage in `do`")
        rolled = next((one for one in dealt if one[0] == whole), None)
        if rolled:
            dealt.remove(rolled)
        halves.append(replace(whole, amount=Amount(str(rolled[1]) if rolled else whole.amount.notation, "half")))
    if not halves:
        raise Refused("`half` is half of the `damage target` in this effect's `do`, and it has none")
    return halves


def _deal(play: Play[Any], fighters: list[Fighter[Any]], intent: Harm) -> int:
    total, said = _total(play, fighters, intent, "damage"), [*map(fold, (intent.reason, *intent.reason.split()))]
    for fighter in fighters:
        kind = intent.kind or next((one for one in fighter.combatant.immune if fold(one) in said), "")
        if fighter.state == "dead":
            play.tell("T3", fighter, " is already dead")
        elif has_done_its_worst(fighter):
            continue
        elif not total:
            play.tell("E4", fighter, " takes no damage")
        elif kind:
            harm(fighter, total, kind=kind)
        else:
            watched = (kind for one in effects_on(fighter) for kind in (*one.kinds, *one.stopped_by))
            with play.within(kind_of_harm=next((one for one in watched if fold(one) in said), "")):
                play.rules.damage(fighter, total)
    return total


def _heal(play: Play[Any], intent: Harm) -> None:
    fighters = intent.who.all(play)
    if play.in_effect and play.mode != "rehearsal" and not any(map(can_be_healed, fighters)):
        raise NothingToDo("Nobody there is hurt")
    total = _total(play, fighters, intent, "healing") if intent.amount.text else LARGEST
    for fighter in fighters:
        heal(fighter, total)


def _names_and_kinds(play: Play[Any]) -> list[str]:
    health = rules_of(play).health_rules
    return [*names_and_groups(play), *(health.kinds(play) if health else ()), "half", "double"]


COMMANDS = (
    Command(
        "damage NAMES AMOUNT [half|double] [KIND] [REASON]",
        "Harm them by a number or by dice, with no defense",
        _damage,
        (names_and_groups, _names_and_kinds),
        key="-",
        label="damage",
        prompts="names",
        read=Harm.read_damage,
        does="harm",
    ),
    Command(
        "heal NAMES AMOUNT|full [REASON]",
        "Heal them",
        _heal,
        (names_and_groups,),
        key="=",
        label="heal",
        prompts="names",
        read=Harm.read_healing,
        does="heal",
    ),
)
