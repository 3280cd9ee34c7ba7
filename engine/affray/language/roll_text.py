"""Splits the text after `roll` into rolls, each with its notation, its label and its number of repeats."""

import re

from msgspec import Struct

from affray.base.values import word
from affray.language.tokens import QUOTED

_GAME_WORDS = (
    "damage|dmg|dice|die|rolls?|result|total|value|it|ones?|sixes|of|on|if|for|from|to|and|then|please|with|adv|dis"
    "|check|test|save|attack|hit|heal(?:ing)?|perception|stealth|insight|morale|initiative"
)
NOT_AN_ADJECTIVE = rf"\b(?:(?![ -][^\W\d]{{2}}|['’])|(?= (?:{_GAME_WORDS}|\w+ damage)\b))"
"""A pattern for the end of a word that is about the roll, as in `max` or `max damage`, but not in `hidden door`."""

_DIE = r"d ?(?:[0-9]+|%|f|\( ?[0-9]+ ?(?:[+−–-] ?[0-9]+ ?)?\))"
_ROLL_AGAIN = r"![0-9]*|ro?[<>=]*[0-9]+"
_OPTION = rf" ?(?:(?:kh|kl|k|dh|dl)(?: ?[0-9]+)?|{_ROLL_AGAIN})(?=[^a-z]|$|k|d[hl]|r[o0-9])"
_ADVANTAGE = r"(?:with )?(?:adv|advantage|dis|disadv|disadvantage)\b"
_NO_ADVANTAGE = (
    rf"(?:no|not|never|without|w/o|non|ignor(?:e|es|ing)|los(?:e|es|t)|cancels?|for|to gain)[ -](?:an |any |at )?"
    rf"{_ADVANTAGE}(?: n?or {_ADVANTAGE})?|{_ADVANTAGE}(?:: no|:? (?:off|lost|cancell?ed|negated))\b"
)
_PIECE = re.compile(
    rf"(?P<aside>\[[^\]]*\]|(?<!\w)(?:{QUOTED})|\([^\W\d]{{2}}[^()0-9]*\)|{_NO_ADVANTAGE})"
    rf"|(?P<times>(?<!\w)[0-9]{{1,9}} ?x ?)(?=[0-9]*{_DIE})"
    r"|(?P<repeat>(?<!\S)[0-9]{1,9}(?:x| times)\b(?! ?[0-9]+\b| ?\())"
    r"|(?P<scale>(?<!\S)[x×*/÷] ?[0-9]{1,6}\b(?!\.[0-9]| d[0-9]))"
    rf"|(?P<dice>(?<![^\W\dx])(?:[0-9]+ ?)?{_DIE}(?:{_OPTION})*)(?![^\W\dx])"
    r"|(?P<number>[0-9]+(?:\.[0-9]+)?(?![^\W\dx]))"
    r"|(?P<sign>[-+−–*×/÷<>≥≤=]=?|x(?= ?[0-9])|(?:plus|minus)\b)"
    r"|(?P<open>\()|(?P<close>\))"
    r"|(?P<separator>[,;&]|(?:and|then)\b)"
    rf"|(?P<advantage>{_ADVANTAGE})"
    r"|(?P<label>[^\s,;\[()+]+|\S)",
    re.IGNORECASE,
)
_KEEP_IN_WORDS = re.compile(
    rf"(?P<dice>(?<![0-9])(?P<count>[0-9]{{1,9}}) ?{_DIE}(?:{_ROLL_AGAIN})?)(?P<modifiers>(?: ?[+−–-] ?[0-9]+)*)"
    r",? (?:and )?(?P<verb>keep|take|use|pick|drop|discard) (?:the )?(?:(?P<number_first>[0-9]{1,9}) )?"
    rf"(?P<which>(?:highest|lowest)\b|(?:high(?:er)?|low(?:er)?|best|better|worst|worse){NOT_AN_ADJECTIVE})"
    r"(?: (?P<number>[0-9]{1,9})\b)?",
    re.IGNORECASE,
)
_SCALE_IN_WORDS = re.compile(r"(?<=[0-9] )(?:doubled|halved)$", re.IGNORECASE)
_SIGNS = {"plus": "+", "minus": "-", "x": "*", "×": "*", "÷": "/"}
_OPERANDS = ("dice", "number", "open")
_RARELY_MULTIPLIED = re.compile("d20(?![0-9])|k|d[hl]|[<>≥≤=]")
"""After a d20, kept dice or a comparison, `x3` asks for three rolls."""
_MOST_REPEATS_AFTER_DICE = 9
"""A larger number multiplies, as in `3d6 x10` coins."""


class Roll(Struct):
    notation: str = ""
    text: str = ""
    """The notation with its labels, as the log shows it."""
    label: str = ""
    """The text that is not notation. A semicolon stands wherever notation came between two parts of it."""
    advantages: list[str] = []
    """Each word that asks for advantage or disadvantage, as it was typed."""
    times: int = 1
    ends_in_notation: bool = False

    def add_notation(self, notation: str) -> None:
        self.text += notation if self.ends_in_notation else f" {notation}"
        self.notation += notation
        self.ends_in_notation = True

    def add_label(self, label: str, after_a_space: bool) -> None:
        if self.ends_in_notation and self.label:
            self.label += ";"
        if label not in ",;" and (after_a_space or self.ends_in_notation):
            label = f" {label}"
        self.text += label
        self.label += label
        self.ends_in_notation = False

    def add_advantage(self, typed: str) -> None:
        self.advantages.append(typed)
        self.text += f" {typed}"
        self.label += ";"
        self.ends_in_notation = False

    @property
    def has_open_bracket(self) -> bool:
        return self.notation.count("(") > self.notation.count(")")


def read_rolls(typed: str, low_is_good: bool) -> list[Roll]:
    """Return the rolls in the text. Dice start a new roll unless a sign joins them to the dice before."""
    text = _KEEP_IN_WORDS.sub(lambda found: _keep_as_notation(found, low_is_good), typed)
    text = _SCALE_IN_WORDS.sub(lambda found: "/2" if found[0][0] in "hH" else "*2", text)
    pieces = list(_PIECE.finditer(text))
    rolls, wants_operand = [Roll()], True
    for place, piece in enumerate(pieces):
        kind, said = piece.lastgroup, piece[0]
        previous = pieces[place - 1].lastgroup if place else None
        later_kinds = [one.lastgroup for one in pieces[place + 1 :]]
        next_kind = later_kinds[0] if later_kinds else None
        following = next((one for one in later_kinds if one not in ("sign", "open")), None)
        after_a_space = text[piece.start() - 1 : piece.start()] in ("", " ")
        if kind in ("times", "dice") and not wants_operand:
            rolls.append(Roll())
            wants_operand = True
        roll = rolls[-1]
        if kind == "repeat" or (not roll.notation and kind in ("times", "scale") and "x" in said.lower()):
            roll.times *= int(re.sub("[^0-9]", "", said))
        elif kind == "times":
            roll.add_notation(said.rstrip(" xX") + "*")
        elif kind == "scale":
            _scale(roll, said, spaces_its_sums=bool(re.search(" [+−–-] ", text[: piece.start()])))
        elif said in "-/" and previous == "number" and not (after_a_space or roll.ends_in_notation):
            # The dash in `rooms 3-5` subtracts nothing.
            roll.add_label(said, after_a_space)
        elif kind == "sign" and (following in (None, *_OPERANDS) or (roll.notation and not roll.label)):
            roll.add_notation(_SIGNS.get(said.lower()) or word(said))
            wants_operand = True
        elif kind == "number" and not roll.notation and roll.label and (following != "dice" or next_kind == "dice"):
            # The number in `level 2 1d6` is part of the label, and the one in `fire 2+1d6` is part of the sum.
            roll.add_label(said, after_a_space)
        elif kind in _OPERANDS and wants_operand:
            roll.add_notation(word(said).replace(" ", ""))
            wants_operand = kind == "open"
        elif kind == "number" and previous in ("dice", "number") and roll.ends_in_notation:
            # The space is kept, so that the reader of notation refuses two numbers side by side.
            roll.add_notation(f" {said}")
        elif kind == "close" and roll.has_open_bracket:
            roll.add_notation(said)
        elif kind == "advantage":
            roll.add_advantage(said)
        elif kind != "separator" or following not in ("times", "dice"):
            roll.add_label(said, after_a_space)
    return rolls


def _keep_as_notation(found: re.Match[str], low_is_good: bool) -> str:
    """Turn `4d6 drop lowest` into `4d6dl1`. Words that do not fit the number of dice are left as a label."""
    number, which = int(found["number_first"] or found["number"] or 1), found["which"].lower()
    if not 1 <= number < int(found["count"]):
        return found[0]
    better, worse = ("l", "h") if low_is_good else ("h", "l")
    end = {"b": better, "w": worse}.get(which[0], which[0])
    action = "d" if found["verb"].lower() in ("drop", "discard") else "k"
    return f"{found['dice']}{action}{end}{number}{found['modifiers']}"


def _scale(roll: Roll, typed: str, spaces_its_sums: bool) -> None:
    """Apply an `x2` or a `/2` that follows a space. It applies to the whole roll so far, not just the last term."""
    sign, number = _SIGNS.get(typed[0].lower(), typed[0]), int(typed[1:])
    is_an_x = typed[0] in "xX×"
    is_a_count = is_an_x and 1 < number <= _MOST_REPEATS_AFTER_DICE and not roll.has_open_bracket
    if is_a_count and _RARELY_MULTIPLIED.search(roll.notation):
        roll.times *= number
        return
    # `1d8 + 2d6 / 2` spaces every sign alike, and so is ordinary arithmetic.
    is_arithmetic = spaces_its_sums and " " in typed and not is_an_x
    is_a_sum = re.search("[+-]", re.sub(r"\([^()]*\)", "", roll.notation))
    if is_a_sum and not is_arithmetic and not roll.has_open_bracket:
        roll.notation, roll.text = f"({roll.notation})", f"({roll.text.strip()})"
        roll.ends_in_notation = True
    roll.add_notation(f"{sign}{number}")
