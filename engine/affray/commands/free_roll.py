"""The `roll DICE` command, which makes a roll that no rule asked for. Its dice and labels may come in any order."""

import re
from collections.abc import Iterable
from typing import Any, Self

from msgspec.structs import replace

from affray.base import limits
from affray.base.errors import Refused
from affray.base.text import number, quote_value
from affray.base.values import BadValue
from affray.dice.formula import Formula, pools_of
from affray.dice.notation import not_notation, read_notation
from affray.fight.play import Play
from affray.fight.rolling import roll_formulas
from affray.language.free_text import check_text, refuse_other_names
from affray.language.intent import Intent
from affray.language.roll_text import NOT_AN_ADJECTIVE, Roll, read_rolls
from affray.language.scope import Scope
from affray.language.tokens import Tokens, outside_quotes
from affray.ruleset.command import Command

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


class Rolls(Intent, frozen=True):
    rolls: tuple[tuple[int, Formula, str], ...]
    """For each roll, how many times it is made, its dice, and those dice with their labels."""
    is_secret: bool = False

    def words(self) -> Iterable[object]:
        return [" and ".join(f"{times}x {text}" if times > 1 else text for times, _, text in self.rolls)]

    @classmethod
    def read(cls, words: Tokens, scope: Scope) -> Self:
        typed = words.rest()
        rolls = read_rolls(typed, scope.rules.low_is_good)
        if "d" not in rolls[0].notation:
            if re.search(r"[0-9]d|\bd[0-9(]", typed, re.IGNORECASE):
                raise Refused(f"The roll {not_notation(typed)}")
            raise Refused("No dice are being asked for. `roll 3d6+2` rolls freely, and `dice typed` makes the app ask")
        if sum(roll.times for roll in rolls) > limits.ROLLS_AT_ONCE or not all(roll.times for roll in rolls):
            raise Refused(f"One command makes 1 to {limits.ROLLS_AT_ONCE} rolls")
        found = tuple((roll.times, _formula(roll, scope), roll.text.strip()) for roll in rolls)
        if sum(times * pool.count for times, formula, _ in found for pool, _ in pools_of(formula.term)) > limits.DICE:
            raise Refused(f"The roll is over the limit of {limits.DICE:,} dice; roll fewer")
        labels = [outside_quotes(roll.label).strip() for roll in rolls]
        for label in labels:
            label = _SECRET.sub(";", label)
            check_text(scope, label, "the label", keywords=("+",), phrases=_PHRASES, names=False)
        return cls(found, bool(_SECRET.search(";".join(labels))))


def _roll(play: Play[Any], intent: Rolls) -> None:
    if intent.is_secret and play.by_a_player:
        raise Refused("Only the GM can roll in secret; leave that word out, or put it in quotes")
    for _, _, text in intent.rolls:
        refuse_other_names(play, text, "the label")
    repeated = [(text, formula) for times, formula, text in intent.rolls for _ in range(times)]
    who, secret = play.actor, intent.is_secret or play.context.secret
    asked = " and ".join(f"{times}x{one.text}" if times > 1 else one.text for times, one, _ in intent.rolls)
    with play.within(asking=replace(play.context.asking, secret=secret or play.context.asking.secret)):
        results = roll_formulas(who, "", f"{who.name} rolls {asked}", *(formula for _, formula in repeated))
    passed = None
    for (text, formula), rolled in zip(repeated, results, strict=True):
        result = f"total {number(rolled.total)}"
        if formula.goal:
            passed = formula.goal.passes(rolled.total)
            result += f", which is {'' if passed else 'not '}{formula.goal.sign} {number(formula.goal.target)}"
        if secret:
            result += " (only the GM sees this)"
        # In a save of format 1 or 2, only `secret_working` keeps these dice out of the luck in a player's recap.
        said = f" rolls {text}"
        play.tell("", who, said, working=rolled.working, result=result, secret=secret, secret_working=secret)
    play.score(passed if len(repeated) == 1 else None, sum(rolled.total for rolled in results), "total")


def _formula(roll: Roll, scope: Scope) -> Formula:
    notation = roll.notation
    has_disadvantage = any("dis" in typed.lower() for typed in roll.advantages)
    has_advantage = any("dis" not in typed.lower() for typed in roll.advantages)
    # Advantage and disadvantage cancel each other.
    if has_advantage != has_disadvantage:
        keep = "kl" if has_advantage == scope.rules.low_is_good else "kh"
        notation, changed = re.subn(r"^([^d]*?)(?<![0-9])1?(d[0-9%]+)(?![0-9kd])", rf"\g<1>2\2{keep}1", notation)
        if not changed:
            word = roll.advantages[0]
            scope.doubt(f"{quote_value(word)} needs a single die first, as in `1d20+5 adv`", word, (word, ""))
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
    read=Rolls.read,
    secrecy="own",
    takes_group=True,
)
