"""F1, F2, F5: dashing, dodging, helping and standing up."""

from affray.rules.d20.sheet import Character, Sheet
from affray.rules.fifth.standard import DISTRACTED, DODGING, HELPED, has
from affray.ruleset import Command, Play, Refused, Words, conditions, names, pick_target, turns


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
    given = f"{HELPED} adv check" if target.is_ally_of(who) else f"{DISTRACTED} adv attacked"
    play.tell("F2", who, " helps " if target.is_ally_of(who) else " distracts ", target)
    conditions.give(target, conditions.read(f"{given} until start of user", who, target), "F2")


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
