"""The `roll DICE` command, which makes a roll that no rule asked for. Its dice and labels may come in any order."""

import re
from typing import Any

from msgspec.structs import replace

from affray.base import limits
from affray.base.errors import Refused
from affray.base.text import number, quote_value
from affray.base.values import BadValue
from affray.dice.formula import Formula, pools_of
from affray.dice.notation import not_notation, read_notation
from affray.fight.play import Play
from affray.fight.rolling import roll_formulas
from affray.language.roll_text import NOT_AN_ADJECTIVE, Roll, read_rolls
from affray.language.words import QUOTED, Words
from affray.ruleset.command import Command
from affray.ruleset.leftovers import point_out

_NOT_AN_OBJECT = "".join(
    rf"(?<!\b{before} )" for before in ("not", "no", "for", "the", "spot", "find", "stay", "remain", "something")
)
"""A pattern for the start of a word that is about the roll, and not part of a phrase such as `spot hidden`."""
_SECRET = re.compile(
    r"(?<!not )\b(?:secretly|privately|in (?:secret|private)|[gd]m[ -]?(?:only|roll|eyes)|behind (?:the )?screen)\b"
    rf"|\b[gd]m{NOT_AN_ADJECTIVE}|{_NOT_AN_OBJECT}\b(?:hidden|secret|private){NOT_AN_ADJECTIVE}",
    re.IGNORECASE,
)


def _about_the_roll(words: str) -> str:
    return rf"{_NOT_AN_OBJECT}\b(?:{words}){NOT_AN_ADJECTIVE}"


_RANKS = "best|better|worst|worse|high(?:er|est)|low(?:er|est)"
_PHRASES = {
    rf"\b(?:keep|take|use|pick|choose|drop|discard)\w* (?:the )?(?:[0-9]+ )?(?:{_RANKS}|high|low|top){NOT_AN_ADJECTIVE}"
    rf"|\b(?:keep|drop) [0-9]+|{_about_the_roll(_RANKS)}": "To keep some of the dice, type `2d20kh1` or `1d20 adv`",
    r"\((?:with )?(?:dis)?adv(?:antage)?\)": "For advantage, leave out the brackets",
    _about_the_roll("explod(?:e|es|ing)|acing|open[ -]ended"): "For exploding dice, type `2d6!`",
    r"\bre-?roll\w*": "To roll some faces again, type `2d6ro1`",
    r"\b(?:times|(?:divided|multiplied) by) [0-9]+|\b1/[24]\b|\b(?:doubled|tripled|halved|quartered)\b|"
    + _about_the_roll("double|triple|half|halve|crit|critical"): "To scale the total, type `(2d6+3)*2` or `(2d6+3)/2`",
    _about_the_roll("twice|thrice|(?:two|three|four|five|six) times"): "For several rolls, type `2x1d20`",
    _about_the_roll("max|maxed|min|m(?:ax|in)im(?:um|i[sz]ed?)|average|avg"): "The dice are rolled as usual",
    _about_the_roll("blind|whisper(?:ed)?|unseen"): "To hide a roll from the players, end it with `secretly`",
    r"\b(?:(?:vs\.?|versus|against|needs?|beat|over|under) (?:[ad]c )?|(?:dc|ac|tn|target|difficulty) ?)[0-9]+\b": (
        "To compare the total, type `1d20+5>=15`"
    ),
    r"\b(?:add|bonus|penalty|mod|modifier|with|less|subtract)(?: of)? [0-9]+\b"
    r"|\b[0-9]+ (?:bonus|penalty)|(?:^|(?<=;))[ ,(]*[0-9]+\b": "A modifier needs a sign, as in `1d20+5`",
}
"""Words in a label that read as an instruction, with advice on how to give that instruction."""


def _roll(play: Play[Any], words: Words) -> None:
    typed = words.rest()
    rolls = read_rolls(typed, play.rules.low_is_good)
    if "d" not in rolls[0].notation:
        if re.search(r"[0-9]d|\bd[0-9(]", typed, re.IGNORECASE):
            raise Refused(f"The roll {not_notation(typed)}")
        raise Refused("No dice are being asked for. `roll 3d6+2` rolls freely, and `dice typed` makes the app ask")
    if sum(roll.times for roll in rolls) > limits.ROLLS_AT_ONCE or not all(roll.times for roll in rolls):
        raise Refused(f"One command makes 1 to {limits.ROLLS_AT_ONCE} rolls")
    distinct = [(roll, _formula(play, roll)) for roll in rolls]
    repeated = [(roll, formula) for roll, formula in distinct for _ in range(roll.times)]
    if sum(pool.count for _, formula in repeated for pool, _ in pools_of(formula.term)) > limits.DICE:
        raise Refused(f"The roll is over the limit of {limits.DICE:,} dice; roll fewer")
    for roll in rolls:
        for warning in roll.warnings:
            play.warn(warning)
        point_out(play, roll.label.strip(), "the label", keywords=("+",), phrases=_PHRASES, follows_names=False)
    who, secret = play.actor, _is_secret(play, rolls) or play.in_secret
    asked = " and ".join(f"{roll.times}x{one.text}" if roll.times > 1 else one.text for roll, one in distinct)
    with play.meanwhile(asking=replace(play.asking, secret=secret or play.asking.secret)):
        results = roll_formulas(who, "", f"{who.name} rolls {asked}", *(formula for _, formula in repeated))
    passed = None
    for (roll, formula), rolled in zip(repeated, results, strict=True):
        result = f"total {number(rolled.total)}"
        if formula.goal:
            passed = formula.goal.passes(rolled.total)
            result += f", which is {'' if passed else 'not '}{formula.goal.sign} {number(formula.goal.target)}"
        if secret:
            result += " (only the GM sees this)"
        # In a save of format 1 or 2, only `secret_working` keeps these dice out of the luck in a player's recap.
        said = f" rolls {roll.text.strip()}"
        play.tell("", who, said, working=rolled.working, result=result, secret=secret, secret_working=secret)
    play.score(passed if len(repeated) == 1 else None, sum(rolled.total for rolled in results), "total")


def _is_secret(play: Play[Any], rolls: list[Roll]) -> bool:
    """Return whether a label asks to hide the rolls from the players."""
    asked = _SECRET.search(re.sub(rf"(?<!\w)(?:{QUOTED})", ";", ";".join(roll.label for roll in rolls)))
    if asked and play.by_a_player:
        raise Refused(f"Only the GM can roll in secret; leave out {quote_value(asked[0])}, or put it in quotes")
    return asked is not None


def _formula(play: Play[Any], roll: Roll) -> Formula:
    notation = roll.notation
    has_disadvantage = any("dis" in typed.lower() for typed in roll.advantages)
    has_advantage = any("dis" not in typed.lower() for typed in roll.advantages)
    # Advantage and disadvantage cancel each other.
    if has_advantage != has_disadvantage:
        keep = "kl" if has_advantage == play.rules.low_is_good else "kh"
        notation, changed = re.subn(r"^([^d]*?)(?<![0-9])1?(d[0-9%]+)(?![0-9kd])", rf"\g<1>2\2{keep}1", notation)
        if not changed:
            play.warn(
                f"{quote_value(roll.advantages[0])} is not used, because it needs a single die first: `1d20+5 adv`"
            )
    try:
        return read_notation(notation)
    except BadValue as wrong:
        raise Refused(f"The roll {wrong}") from None


ROLL = Command(
    "roll [FACE...] | roll DICE [adv|dis] [LABEL] [secretly]",
    "Give the faces that a question asks for, or none to let the app roll. With no question, roll any dice",
    _roll,
    (("3d6+2", "4d6kh3", "5d10>=8", "2d(6-1)"), ()),
    acted=True,
    needs_up=False,
    anytime=True,
)
