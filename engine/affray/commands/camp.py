"""C2: the `camp` command, which ends the fight or skips it."""

from typing import Any

from affray.base.errors import NothingToDo, Refused
from affray.base.text import join_words
from affray.commands.ending import end_fight, is_decided
from affray.fight.events import Camped, TreasureSet
from affray.fight.items import with_all_added
from affray.fight.order import bring_in
from affray.fight.play import Fighter, Play
from affray.language.durations import define_starting_conditions
from affray.language.intent import Intent
from affray.ruleset.command import Command
from affray.ruleset.items import is_defeated, items_of, store_items


def _camp(play: Play[Any], _: Intent) -> None:
    if play.fight.in_camp:
        raise NothingToDo("The party is in camp already; `then` goes on to the next fight")
    party = sorted((one for one in play.everyone() if _is_in_the_party(one)), key=lambda one: one.id)
    if not party:
        raise Refused("There is no party to make camp; `set NAME hero yes` makes a hero")
    if not play.fight.is_set_up:
        for fighter in party:
            define_starting_conditions(fighter)
            play.rules.arrive(fighter)
    elif not (play.fight.ended or play.fight.exploring):
        end_fight(play)
    met = (one for one in play.present() if one not in party and one.id not in play.fight.never_seen)
    fallen = [one for one in met if is_defeated(one.combatant)]
    play.emit(Camped(tuple(one.id for one in party), tuple(one.id for one in fallen)))
    play.tell("C2", "The party makes camp", tone="round")
    for hero in party:
        if hero.combatant.arrives:
            bring_in(hero)
        elif hero.is_hero and hero.combatant.reason == "fled":
            hero.become("up")
            play.tell("C2", hero, " rejoins the party", tone="note")
    for body in fallen:
        if items := items_of(body):
            store_items(body, ())
            play.emit(TreasureSet(with_all_added(play.fight.treasure, items)))
            play.tell("C3", body, f" carried {join_words((item.name for item in items), 'and')}", tone="note")


def _is_in_the_party(one: Fighter[Any]) -> bool:
    return one.is_hero or (one.combatant.side == "party" and not one.combatant.arrives)


CAMP = Command(
    "camp",
    "End the fight and make camp, where there are no turns",
    _camp,
    key="K",
    label="camp",
    read=Intent.read,
    not_in_effects="`end` ends the fight",
    offered=lambda play: not play.fight.in_camp and (play.fight.ended or play.fight.exploring or is_decided(play)),
)
