"""P6: the GM's `zone` command."""

import re
from collections.abc import Iterable
from typing import Any

from msgspec.structs import replace

from affray.base import limits
from affray.base.errors import NothingToDo, Refused
from affray.base.text import quoted
from affray.base.values import BadValue
from affray.battlefield import grid
from affray.commands.doors import rooms
from affray.commands.rehearsal import require_playable
from affray.effects import triggers, zones
from affray.effects.dispatcher import dispatcher_of
from affray.fight import conditions
from affray.fight.effect import Effect
from affray.fight.play import Play
from affray.language.condition_text import Written, read_condition
from affray.language.durations import timed
from affray.language.free_text import check_text, in_quotes
from affray.language.intent import Intent
from affray.language.place_text import read_place, squares_named, take_room
from affray.language.scope import Scope
from affray.language.tokens import Tokens, is_quoted, outside_quotes
from affray.ruleset.command import Command

_DIFFICULT = "difficult(?: terrain| ground)?"
_PLACE_LAST = re.compile(rf"([^:]+?) (?:at |on |in |over )?({grid.SQUARE_PATTERN}(?:-\w+)?)((?::| for | until ).*)?")
_BLOCKS_SIGHT = "block(?:s|ing)[ _](?:line of )?sight"


class MakeZone(Intent, frozen=True):
    place: str
    written: Written
    """Its name and its duration are read as a condition's are."""
    line: str = ""
    is_difficult: bool = False
    blocks_sight: bool = False

    def words(self) -> Iterable[object]:
        ground = " difficult" * self.is_difficult + " blocks sight" * self.blocks_sight
        head = f'"{self.written.condition.name}"{ground} {self.written.duration}'.strip()
        return quoted(self.place), f"{head}: {self.line}" if self.line else head


class EndZone(Intent, frozen=True):
    """With no name, every zone ends."""

    name: str = ""

    def words(self) -> Iterable[object]:
        return "off", in_quotes(self.name, "")


def _read(words: Tokens, scope: Scope) -> Intent:
    if words.keyword("off", "clear", "end", "remove"):
        return EndZone(words.rest())
    if re.search("(?i) off$", words.peek_rest()) and ":" not in words.peek_rest():
        return EndZone(words.rest()[:-4])
    words = _with_the_place_first(words.with_text(words.rest(unquote=False)), scope)
    place, text = read_place(words, scope), words.rest(unquote=False)
    colon = outside_quotes(text).find(":")
    head, line = (text[:colon].strip(), text[colon + 1 :].strip()) if colon >= 0 else (text, "")
    head, difficult = _without(_DIFFICULT, head)
    head, smoke = _without(_BLOCKS_SIGHT, head)
    if (difficult or smoke) and re.match("(?i)$|for |until ", head):
        head = f'"{difficult or smoke}" {head}'.strip()
    if not head:
        raise words.refusal("Give the zone a name")
    try:
        written = read_condition(head, scope.rules.roll_kinds)
    except BadValue as wrong:
        raise Refused(f"The zone {wrong}") from None
    if written.condition.modifiers:
        raise words.refusal("A zone acts through a command, such as `: condition target slowed -1 for 1 round`")
    if not is_quoted(head):
        advice = {r"\b(?:damage|heal|condition) ": "Put a colon before the command"}
        advice[r"\b[0-9]*d[0-9]+\b"] = "For damage, end with `: damage target 2d6`"
        check_text(scope, written.condition.name, "the zone's name", phrases=advice)
    if len(line) > limits.EFFECT_LINE_LENGTH:
        raise Refused(f"A zone's command is limited to {limits.EFFECT_LINE_LENGTH} characters; shorten it")
    return MakeZone(place, written, line, bool(difficult), bool(smoke))


def _with_the_place_first(words: Tokens, scope: Scope) -> Tokens:
    found = _PLACE_LAST.fullmatch(words.peek_rest())
    if not found or grid.is_square(words.peek().partition("-")[0]) or take_room(words.copy(), scope):
        return words
    return words.with_text(f"{found[2]} {found[1]}{found[3] or ''}")


def _without(pattern: str, text: str) -> tuple[str, str]:
    """Return the text without the words that fit, unless they are in quotes, and those words."""
    found = re.search(rf"(?i)(?:^|,? +)(?:(?:and|that|is) +)*({pattern})\b", outside_quotes(text))
    return ((text[: found.start()] + text[found.end() :]).strip(" ,"), found[1]) if found else (text, "")


def _zone(play: Play[Any], intent: MakeZone | EndZone) -> None:
    if isinstance(intent, EndZone):
        _end(play, intent.name)
        return
    squares, name = squares_named(play, intent.place), intent.written.condition.name
    renumberings = play.context.effect.renumberings if play.context.effect else len(play.fight.former_names)
    do = (intent.line,) if intent.line else ()
    effect = Effect(name, "trigger", do, secret=play.context.secret, renumberings=renumberings)
    effect = replace(effect, ground="difficult" if intent.is_difficult else "", blocks_sight=intent.blocks_sight)
    require_playable(play, [effect], None)
    board = play.fight.field.board
    zone = zones.add(
        play, effect, board.each(squares & board.having(_OPEN) or squares), None, timed(play, intent.written, {}).until
    )
    dispatcher_of(play).fire([one for who in play.present() for one in triggers.of_zones(who) if one.zone == zone])


def _end(play: Play[Any], typed: str) -> None:
    known = dict.fromkeys(one.effect.name for one in play.fight.zones)
    if not known:
        raise NothingToDo("There is no zone to end")
    name = Tokens(quoted(typed)).choice("a zone", known) if typed else ""
    for zone in [one for one in play.fight.zones if name in ("", one.effect.name)]:
        if play.context.secret and not zone.effect.secret:
            raise Refused(f"Players can see the zone {zone.effect.name}, so it cannot end in secret")
        conditions.end_zone(play, zone)


_OPEN = "".join(sign for sign in grid.TERRAIN.values() if sign != grid.WALL)
ZONE = Command(
    "zone PLACE NAME [difficult] [blocks sight] [DURATION][: COMMAND] | off [NAME]",
    "Mark squares, where the command acts on each `target` who is there, enters or starts a turn",
    _zone,
    (
        lambda play: ["off", *rooms(play)],
        lambda play: [quoted(one.effect.name) for one in play.fight.zones],
        ("for", "until"),
    ),
    read=_read,
    does="nothing",
    secrecy="allowed",
)
