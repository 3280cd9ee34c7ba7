"""F1, F2, F5: dashing, dodging, helping, hiding, tripping and standing up."""

from msgspec.structs import replace

from affray.rules.d20.checks import Effort
from affray.rules.d20.sheet import Character, Sheet
from affray.rules.fifth.checks import CHECK
from affray.rules.fifth.standard import ASLEEP, DISTRACTED, DODGING, HELPED, UNSEEN, has
from affray.ruleset import Command, Play, Refused, Trial, Words, conditions, names, pick_target, squares, turns


def _dash(play: Play[Sheet], words: Words) -> None:
    words.finish()
    who = play.actor
    play.tell("F1", who, " dashes")
    turns.spend_movement(who, -2 * turns.speed_of(who))


def _dodge(play: Play[Sheet], words: Words) -> None:
    words.finish()
    who = play.actor
    conditions.give(who, conditions.read(f"{DODGING} until start of user", who, who), "F2")


def _help(play: Play[Sheet], words: Words) -> None:
    who = play.actor
    target = pick_target(who, words, "F2", "distract, or help")
    words.finish()
    play.require(target is not who, f"{who.name} cannot help themselves")
    if held := next((one for one in target.combatant.conditions if one.name == ASLEEP or one.escape == "action"), None):
        play.tell("F2", who, " helps ", target)
        conditions.end(target, held, "F2")
        return
    given = f"{HELPED} adv check" if target.is_ally_of(who) else f"{DISTRACTED} adv attacked"
    play.tell("F2", who, " helps " if target.is_ally_of(who) else " distracts ", target)
    conditions.give(target, conditions.read(f"{given} until start of user", who, target), "F2")


def _sneak(play: Play[Sheet], words: Words) -> None:
    words.finish()
    who = play.actor
    enemies = [
        one for one in play.everyone() if one.state == "up" and not (one.is_ally_of(who) or one.combatant.hidden)
    ]
    for one in enemies if play.fight.map else ():
        is_unseen = (
            has(one, "blinded") or squares.out_of_reach(one, who, squares.ANY_DISTANCE) or squares.has_cover(one, who)
        )
        play.require(bool(is_unseen), f"{who.name} is in plain sight of an enemy")
    passive = (10 + CHECK.bonus(one, Effort("wisdom", skill="perception"))[0] for one in enemies)
    play.tell("F2", who, " tries to hide")
    if CHECK.passes(who, Trial(Effort("dexterity", skill="stealth"), max(passive, default=10))):
        given = conditions.read(f"{UNSEEN} until end of user next turn", who, who)
        conditions.give(who, replace(conditions.standard(who, UNSEEN), until=given.until), "F2")


def _trip(play: Play[Sheet], words: Words) -> None:
    who = play.actor
    target = pick_target(who, words, "F2", "trip")
    words.finish()
    play.require(target is not who, f"{who.name} cannot trip themselves")
    play.tell("F2", who, " tries to trip ", target)
    if CHECK.contest_of_strength(who, target):
        conditions.give(target, conditions.standard(target, "prone"), "F2")


def _stand(play: Play[Sheet], words: Words) -> None:
    words.finish()
    who = play.actor
    if (prone := conditions.find(who, "prone")) is None:
        raise Refused(f"{who.name} is not prone")
    conditions.end(who, prone, "F5")
    speed = turns.speed_of(who)
    play.require(speed > 0, f"{who.name} has no speed to stand up with")
    play.require(speed <= turns.movement_left(who), f"Standing up takes half of {who.name}'s speed")
    turns.spend_movement(who, speed)


def can_stand(who: Character) -> bool:
    return bool(has(who, "prone")) and turns.speed_of(who) > 0


COMMANDS = (
    Command("dash", "Use the action to add their speed to this turn's movement", _dash, (), True, "combat"),
    Command("dodge", "Use the action to be harder to hit until their next turn", _dodge, (), True, "combat"),
    Command(
        "help [NAME]",
        "Use the action to give advantage to an ally's next check, or to the next attack on an enemy",
        _help,
        (names,),
        True,
        "combat",
    ),
    Command("sneak", "Use the action to hide, with stealth against passive perception", _sneak, (), True, "combat"),
    Command("trip [NAME]", "Shove someone prone", _trip, (names,), True, "combat", replaces_an_attack=True),
    Command(
        "stand",
        "Get up from prone, for half of their speed",
        _stand,
        acted=True,
        key="g",
        label="stand",
        offered=lambda play: can_stand(play.actor),
    ),
)
