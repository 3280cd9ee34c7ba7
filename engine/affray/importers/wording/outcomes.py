"""Reads what happens to a target, such as `takes 2d6 fire damage and is poisoned for 1 minute`."""

from collections.abc import Callable
from re import Match

from affray.importers.wording.text import (
    COUNT,
    COUNTS,
    DAMAGE,
    FEET,
    IT,
    SIZE,
    STAT,
    WHO,
    Text,
    damage_dice,
    harm_lines,
)

_CONDITION = "(?:blinded|frightened|incapacitated|paralyzed|petrified|poisoned|prone|restrained|stunned|unconscious)"
_BECOMES = r"(?:be|becomes?|is|falls?|has the)(?: also| magically)?"
_GRAPPLE_ENDS = "until (?:this|the) grapple ends"
_EITHER = r"(?:take|use) either an action or a bonus action on its turn,(?: but)? not both"
_AGAIN = r"(?:can|must) repeat the saving throw|repeats the save|can make another \w+ saving throw"
_LEAD = rf"(?:,? and |, |\. (?:in addition, )?)?(?:{WHO} )?"


class Outcome:
    """`resist` is the save that was failed, if there was one. `duration` is how long a spell lasts."""

    def __init__(self, resist: str = "", duration: str = "") -> None:
        self._resist, self._duration = resist, duration
        self._lines: list[str] = []
        self._lasting: list[str] = []
        """The conditions that any duration, and any further save, belongs to."""
        self._lasts = self._ends = self._escape = self._limit = self._also = ""
        self._is_seized = False
        self.only_if: list[str] = []

    def read(self, text: Text) -> list[str]:
        """Take as many clauses as are understood, and return their lines."""
        while True:
            start = text.place
            text.skip(_LEAD)
            clause = next(((add, found) for form, add in _CLAUSES.items() if (found := text.take(form))), None)
            if clause is None or clause[0](self, clause[1]) is False:
                text.place = start
                break
        escape = self._escape and f" escaped by {self._escape}"
        seized = [f"seize target{self._also}{self._limit}{escape}"] * self._is_seized
        ends = self._ends + ("" if self._is_seized else escape) + self._lasts
        return [*self._lines, *seized, *(f"condition target {one}{ends}" for one in self._lasting)]

    def _give(self, *names: str) -> bool:
        """A condition that comes after a duration would not share it."""
        self._lines += ["condition target prone"] * ("prone" in names)
        lasting = [one for one in names if one != "prone"]
        if lasting and (self._ends or self._lasts):
            return False
        self._lasting += lasting
        return True

    def _harm(self, found: Match[str]) -> None:
        self._lines += harm_lines(found[0])

    def _conditions(self, found: Match[str]) -> bool:
        return self._give(*found[1].split(" and "))

    def _push(self, found: Match[str]) -> None:
        self._lines.append(f"{found[1]} target {found[2]} ft")

    def _seize(self, found: Match[str]) -> None:
        self._is_seized, self._escape = True, f"athletics or acrobatics dc {found[1]}"
        self._limit = f" limit {COUNTS[found[2]]}" if found[2] else ""

    def _seize_if(self, found: Match[str]) -> bool:
        self.only_if += [f"target is {found[1]}"] * bool(found[1])
        self._limit = f" limit {COUNTS[found[2] or 'one']}"
        return self._is_seized

    def _restrain(self, _: Match[str]) -> bool:
        self._also = " as restrained"
        return self._is_seized

    def _limit_to(self, found: Match[str]) -> bool:
        self._limit = f" limit {COUNTS[found[1]] if found.lastindex else 1}"
        return self._is_seized

    def _last_for(self, found: Match[str]) -> bool:
        """No fight lasts an hour."""
        self._lasts = {"minute": f" for {10 * int(found[1])} rounds", "round": f" for {found[1]} rounds"}.get(
            found[2], ""
        )
        return bool(self._lasting)

    def _last_until(self, found: Match[str]) -> bool:
        self._lasts = f" until {found[1]} of {'their' if found[2] == 'its' else 'self'} next turn"
        return bool(self._lasting)

    def _last_as_the_spell(self, _: Match[str]) -> bool:
        self._lasts = self._duration
        return bool(self._lasting)

    def _save_again(self, _: Match[str]) -> bool:
        self._ends = f" ended by {self._resist}"
        return bool(self._resist) and len(self._lasting) == 1

    def _worsen(self, found: Match[str]) -> bool:
        is_understood = self._save_again(found)
        self._ends += f" or else {found[1]}"
        return is_understood

    def _sleep(self, _: Match[str]) -> bool:
        if self._lasting != ["unconscious"]:
            return False
        self._lasting = ["asleep"]
        return self._give("prone")

    def _escape_by(self, found: Match[str]) -> bool:
        self._escape = f"{found[2][:3]} dc {found[1]}"
        return len(self._lasting) == 1

    def _ignite(self, found: Match[str]) -> bool:
        self._escape = "action"
        return self._give(f"ablaze damage {damage_dice(found[1])[0]} at the {found[2]} of each turn")

    def _while_poisoned(self, _: Match[str]) -> bool:
        self._lasting.append("sluggish")
        return self._lasting[0] == "poisoned"


def _giving(condition: str) -> Callable[[Outcome, Match[str]], bool]:
    return lambda outcome, found: outcome._give(found.expand(condition))


_CLAUSES: dict[str, Callable[[Outcome, Match[str]], bool | None]] = {
    rf"(?:takes? )?(?:an extra )?{DAMAGE}": Outcome._harm,
    rf"(?:begins to turn to stone and )?(?:{_BECOMES} )?(?:knocked )?({_CONDITION}(?: and {_CONDITION})*)"
    rf"(?: conditions?| by webbing)?(?! {_GRAPPLE_ENDS})": Outcome._conditions,
    rf"(?:be|is) (push|pull)ed (?:up to )?{FEET}(?: straight)? "
    rf"(?:away(?: from {IT}(?=[,.]| and|$))?|toward {IT}(?=[,.]|$))": Outcome._push,
    rf"{_BECOMES} grappled(?: condition)? \(escape dc ([0-9]+)\)(?: from one of {COUNT} \w+)?": Outcome._seize,
    rf" if (?:it is an? ({SIZE}) creature and )?{IT} (?:doesn't have {COUNT} other creatures grappled"
    r"|isn't already \w+ing a creature)": Outcome._seize_if,
    rf"{_GRAPPLE_ENDS}, {WHO} (?:is restrained|has the restrained condition)"
    rf"|(?:is |has the )?restrained(?: condition)? {_GRAPPLE_ENDS}": Outcome._restrain,
    rf"(?:{_GRAPPLE_ENDS}, )?{IT} can't (?:\w+|use its \w+ on) another target": Outcome._limit_to,
    rf"{IT} has {COUNT} \w+, each of which can grapple (?:only )?one target": Outcome._limit_to,
    r"(?: |these effects last )for ([0-9]+) (round|minute|hour)s?": Outcome._last_for,
    rf" until the (start|end) of (its|your|{IT}'s) next turn": Outcome._last_until,
    r" for the duration| until the disease is cured": Outcome._last_as_the_spell,
    rf"(?:at the end of each of its turns, {WHO} )?(?:{_AGAIN})(?: (?:at the end of|on) each of its turns)?"
    r"(?:, ending the (?:effect|poison|condition) on itself (?:on a success|with a successful save)"
    r"|\. on a success, the spell ends on the target)": Outcome._save_again,
    rf"(?:{_AGAIN}) at the end of its next turn(?:\. on a success, the effect ends(?: on the target)?\. on a failure,"
    rf"|(?: if it is still \w+)?, ending the effect on itself on a success\. second failure:) {WHO} {_BECOMES} "
    rf"({_CONDITION})(?: condition,? instead of the \w+ condition)?,?(?: for 24 hours| until freed by [^.]*)?": (
        Outcome._worsen
    ),
    rf"this effect ends for a creature if {WHO} takes damage or someone uses an action to wake it": Outcome._sleep,
    rf"as an action, {WHO} can make a dc ([0-9]+) ({STAT}) check, [a-z ]+ on a success": Outcome._escape_by,
    rf"ignites\. until [a-z ]+ takes an action to douse the fire, {WHO} takes ({DAMAGE}) at the (start|end) of each of "
    r"its turns": Outcome._ignite,
    rf"while poisoned in this way, {WHO} can {_EITHER}, and can't take reactions": Outcome._while_poisoned,
    r"can't (?:use|take) reactions, its speed is halved, and it can't make more than one attack on its turn\. "
    rf"in addition, {WHO} can {_EITHER}": _giving("slowed"),
    r"can't take reactions": _giving("jolted"),
    r"ha(?:s|ve) disadvantage on strength-based (?:attack rolls, strength checks, and strength saving throws"
    r"|d20 tests)": _giving("weakened"),
    rf"(?:its|the target's) speed (?:is reduced|decreases) by {FEET}": _giving(r"hindered speed -\1 ft"),
    r"be cursed with \w+ lycanthropy": _giving("cursed"),
    r"contract a disease": _giving("diseased"),
}
