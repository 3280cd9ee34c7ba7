"""`roll DICE`: a roll that no rule asked for, with its dice and labels in any order."""

import re
from typing import Any

from msgspec import Struct

from affray.base import limits
from affray.base.errors import Refused
from affray.base.text import number, shown
from affray.base.values import BadValue, word
from affray.fight.formula import Formula, pools_of, roll_formulas
from affray.fight.notation import not_notation, read_notation
from affray.fight.play import Play
from affray.ruleset.command import Command
from affray.ruleset.leftovers import point_out
from affray.ruleset.words import QUOTED, Words

_DIE = r"d ?(?:[0-9]+|%|f|\( ?[0-9]+ ?(?:[+−–-] ?[0-9]+ ?)?\))"
_OPTION = r" ?(?:(?:kh|kl|k|dh|dl)(?: ?[0-9]+)?|![0-9]*|ro?[<>=]*[0-9]+)(?=[^a-z]|$|k|d[hl]|r[o0-9])"
_PIECE = re.compile(
    rf"(?P<aside>\[[^\]]*\]|(?<!\w)(?:{QUOTED})|\([^\W\d]{{2}}[^()0-9]*\))"
    rf"|(?P<times>(?<!\w)[0-9]{{1,9}} ?x ?)(?=[0-9]*{_DIE})"
    rf"|(?P<dice>(?<![^\W\dx])(?:[0-9]+ ?)?{_DIE}(?:{_OPTION})*)(?![^\W\dx])"
    r"|(?P<number>[0-9]+(?:\.[0-9]+)?(?![^\W\dx]))"
    r"|(?P<sign>[-+−–*×/÷<>≥≤=]=?|x(?= ?[0-9])|(?:plus|minus)\b)"
    r"|(?P<open>\()|(?P<close>\))"
    r"|(?P<separator>[,;&]|(?:and|then)\b)"
    r"|(?P<edge>(?:with )?(?:adv|advantage|dis|disadv|disadvantage)\b)"
    r"|(?P<label>[^\s,;\[()+]+|\S)",
    re.IGNORECASE,
)
_KEEP_IN_WORDS = re.compile(r"(?<=[0-9]) (keep|drop) (?:the )?(high|low)(?:est)?\b(?: ([0-9]+)\b)?", re.IGNORECASE)
_SIGNS = {"plus": "+", "minus": "-", "x": "*"}
_OPERANDS = ("dice", "number", "open")
_KEYWORDS = ("+", "vs", "dc", "need", "highest", "lowest", "half", "double", "twice", "crit", "reroll", "secret")


class _Roll(Struct):
    notation: str = ""
    said: str = ""
    """The notation with its labels, as the log shows it."""
    labels: list[str] = []
    edges: list[str] = []
    times: int = 1

    def add_notation(self, text: str) -> None:
        self.said += text if self.said.endswith(self.notation[-1:] or " ") else f" {text}"
        self.notation += text

    def add_label(self, text: str) -> None:
        self.said += text if text in ",;" else f" {text}"
        self.labels.append(text)


def _roll(play: Play[Any], words: Words) -> None:
    typed = words.rest()
    rolls = _split(_KEEP_IN_WORDS.sub(lambda said: f"{said[1][0]}{said[2][0]}{said[3] or 1}", typed))
    if "d" not in rolls[0].notation:
        if re.search(r"[0-9]d|\bd[0-9(]", typed, re.IGNORECASE):
            raise Refused(f"The roll {not_notation(typed)}")
        raise Refused("No dice are being asked for. `roll 3d6+2` rolls freely, and `dice typed` makes the app ask")
    if sum(one.times for one in rolls) > limits.ROLLS_AT_ONCE or not all(one.times for one in rolls):
        raise Refused(f"One command makes 1 to {limits.ROLLS_AT_ONCE} rolls")
    read = [(one, _formula(play, one)) for one in rolls]
    each = [pair for pair in read for _ in range(pair[0].times)]
    if sum(pool.count for _, formula in each for pool, _ in pools_of(formula.term)) > limits.DICE:
        raise Refused(f"The roll is over the limit of {limits.DICE:,} dice; roll fewer")
    for one in rolls:
        point_out(play, " ".join(one.labels), "the label", keywords=_KEYWORDS, numbers=True)
    who = play.actor
    asked = " and ".join(f"{one.times}x{formula.text}" if one.times > 1 else formula.text for one, formula in read)
    results = roll_formulas(who, "", f"{who.name} rolls {asked}", *(formula for _, formula in each))
    passed = None
    for (one, formula), rolled in zip(each, results, strict=True):
        result = f"total {number(rolled.total)}"
        if formula.goal:
            passed = formula.goal.passes(rolled.total)
            result += f", which is {'' if passed else 'not '}{formula.goal.sign} {number(formula.goal.target)}"
        play.tell("", who, f" rolls {one.said.strip()}", working=rolled.working, result=result)
    play.score(passed if len(each) == 1 else None, sum(rolled.total for rolled in results), "total")


def _split(text: str) -> list[_Roll]:
    """Dice that no sign joins to the dice before them are a roll of their own."""
    pieces = [(found.lastgroup or "", found[0]) for found in _PIECE.finditer(text)]
    rolls, wants_operand = [_Roll()], True
    for place, (kind, typed) in enumerate(pieces):
        following = next((kind for kind, _ in pieces[place + 1 :] if kind not in ("sign", "open")), "")
        if kind in ("times", "dice") and not wants_operand:
            rolls.append(_Roll())
            wants_operand = True
        roll = rolls[-1]
        if kind == "times" and not roll.notation:
            roll.times = int(typed.rstrip(" xX"))
        elif kind == "times":
            roll.add_notation(typed.rstrip(" xX") + "*")
        elif kind == "sign" and (following in ("", *_OPERANDS) or (roll.notation and not roll.labels)):
            roll.add_notation(_SIGNS.get(typed.lower()) or word(typed))
            wants_operand = True
        elif kind == "number" and not roll.notation and roll.labels and following != "dice":
            roll.add_label(typed)
        elif kind in _OPERANDS and wants_operand:
            roll.add_notation(word(typed).replace(" ", ""))
            wants_operand = kind == "open"
        elif kind == "number" and pieces[place - 1][0] in ("dice", "number"):
            roll.add_notation(f" {typed}")
        elif kind == "close" and roll.notation.count("(") > roll.notation.count(")"):
            roll.add_notation(typed)
        elif kind == "edge":
            roll.edges.append(typed)
            roll.said += f" {typed}"
        elif kind != "separator" or following not in ("times", "dice"):
            roll.add_label(typed)
    return rolls


def _formula(play: Play[Any], roll: _Roll) -> Formula:
    notation = roll.notation
    edges = {"dis" in typed.lower() for typed in roll.edges}
    # Advantage and disadvantage cancel.
    if len(edges) == 1:
        keep = "kh" if edges.pop() == play.rules.low_is_good else "kl"
        notation, changed = re.subn(r"^([^d]*?)(?<![0-9])1?(d[0-9%]+)(?![0-9kd])", rf"\g<1>2\2{keep}1", notation)
        if not changed:
            play.warn(f"{shown(roll.edges[0])} needs a single die first, as in `1d20+5 adv`, and is not used")
    try:
        return read_notation(notation)
    except BadValue as wrong:
        raise Refused(f"The roll {wrong}") from None


ROLL = Command(
    "roll [FACE...] | roll DICE [adv|dis] [LABEL]",
    "Answer a question for dice, or with no faces let the app roll; with none open, roll such as `4d6kh3`",
    _roll,
    (("3d6+2", "4d6kh3", "5d10>=8", "2d(6-1)"), ()),
    acted=True,
    needs_up=False,
    anytime=True,
)
