"""The commands that are no action in the fight. `affray.table.router` plays them."""

from typing import Any

from affray.base.errors import Refused
from affray.dice.seeded import DICE_MODES
from affray.fight.play import Play
from affray.language.intent import Intent
from affray.language.tokens import Tokens
from affray.ruleset.command import Command, Completions, names


def _at_table(usage: str, summary: str, *completions: Completions) -> Command:
    def refuse(play: Play[Any], _: object) -> None:
        raise Refused(f"`{usage.partition(' ')[0]}` stands alone; leave out what comes before it")

    reason = "it may not reach a file, a seat or the history"
    read = None if " " in usage else Intent.read
    return Command(usage, summary, refuse, completions, read=read, not_in_effects=reason, at_table=True)


def _say_what_follows(play: Play[Any], words: Tokens) -> None:
    raise words.refusal("Say what is secret: a roll, a check or a condition")


SECRET = Command("secret COMMAND", "Make a roll, a check or a condition that only the GM sees", _say_what_follows)
COMMANDS = (
    SECRET,
    _at_table("undo", "Take back the latest action, whole"),
    _at_table("redo", "Bring it back, with its dice and answers"),
    _at_table("back", "Take back only the latest answer"),
    _at_table("cancel", "Drop an unfinished action"),
    _at_table("dice auto|typed|heroes", "Who rolls: the app, the table, or the table for heroes only", DICE_MODES, ()),
    _at_table(
        "amend N [LINE; LINE...]", "Replace an earlier action, and play the later ones again with their own dice"
    ),
    _at_table("branches", "List the lines of play that an undo or an amend left"),
    _at_table("branch N", "Return to one of them"),
    _at_table("seat [guest] USER NAMES|spectator|gm", "Give someone a seat at the shared table"),
    _at_table("unseat [guest] USER", "Take their seat away"),
    _at_table("seats", "List who has a seat"),
    _at_table("odds COMMAND", "The exact odds of an action, without playing it"),
    _at_table("party [FILE]", "Write the heroes as they now are, for the next encounter to include"),
    _at_table("then [FILE]", "End the fight, and take the party on to the next one"),
    _at_table("previous", "Go back to the fight before this one"),
    _at_table("accept [NAME]", "Bring in a hero whom a player has made, and seat the player"),
    _at_table("decline [NAME]", "Turn down a hero whom a player has made"),
    _at_table("keep NAME [as NAME]", "Save a combatant, healed, to your own bestiary", names, ()),
    _at_table("allow", "Let a player take back the dice that they have asked about"),
    _at_table("deny", "Tell that player that their dice stand"),
    _at_table("force COMMAND", "Play a command or an answer that a rule refuses"),
)
