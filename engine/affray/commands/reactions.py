"""X1, X3, X5: readying an action, saying when to react, letting go, and the lines that change a moment."""

import re
from collections.abc import Iterable
from functools import partial
from typing import Any, Self

from affray.base import limits
from affray.base.errors import NothingToDo, Refused
from affray.base.text import join_words, quote_value, quoted
from affray.battlefield import grid
from affray.commands.rehearsal import require_possible
from affray.effects import interruptions, uses
from affray.effects.interruptions import ENEMY_COMES
from affray.effects.runners import runners_of
from affray.effects.specials import specials_of
from affray.fight import conditions
from affray.fight.effect import Offering
from affray.fight.places import known_map, position
from affray.fight.play import Fighter, Play
from affray.fight.questions import Option
from affray.fight.state import Readied
from affray.fight.ties import held_by, let_go
from affray.fight.turns import require_turns
from affray.language.free_text import check_text
from affray.language.intent import Instead, Intent
from affray.language.name_text import read_name, starts_with_a_name
from affray.language.scope import Scope, scope_of
from affray.language.selectors import NOBODY, Selector
from affray.language.tokens import Tokens, outside_quotes
from affray.ruleset.command import Command, names
from affray.ruleset.rule_set import attack_command, rules_of
from affray.ruleset.targets import pick_actor

Someone = Fighter[Any]
_OFFERS: tuple[Offering, ...] = ("ask", "always", "never")
_COMES = re.compile(
    r"(?:an? |any |the first )?(?:enemy|enemies|foe|foes) (?:comes?|approach(?:es)?|appears?)"
    r"(?: (?:near|close|(?:in|into|within) (?:my |their |her |his )?(?:reach|range|sight)))?"
)
_OPENS = re.compile(rf"(?:(?:the )?door (?:at )?)?({grid.SQUARE_PATTERN}) (?:opens|is opened)")
_SAY_SO = "the GM says so"


class Ready(Intent, frozen=True):
    """The app asks for whichever is empty."""

    line: str = ""
    when: str = ""

    @classmethod
    def read(cls, words: Tokens, scope: Scope) -> Self:
        words.keyword("to", "a", "an")
        text = words.rest(unquote=False)
        found = re.search(r"(?i)(?:^| )(?:for )?(?:when|if|until)(?: |$)", outside_quotes(text))
        line, when = (text[: found.start()], text[found.end() :]) if found else (text, "")
        if found and not when:
            raise words.refusal("Say what they wait for")
        if len(text) > limits.EFFECT_LINE_LENGTH:
            raise Refused(f"A readied action is limited to {limits.EFFECT_LINE_LENGTH} characters; shorten it")
        check_text(scope, when, "what they wait for", names=False, values=False)
        if opens := _OPENS.fullmatch(when.lower()):
            return cls(line, f"{opens[1]} opens")
        if _COMES.fullmatch(when.lower()):
            return cls(line, ENEMY_COMES)
        if re.search(r"(?i)\b(?:enemy|foe)\b.*\bcomes\b", outside_quotes(when)):
            doubt = f"The app watches only for `{ENEMY_COMES}`. For the GM to say `go`, put the words in quotes"
            scope.doubt(doubt, when, (when, ENEMY_COMES), (when, f'"{when}"'))
        return cls(line, when)

    def words(self) -> Iterable[object]:
        return self.line, self.when and f"when {self.when}"


def _ready(play: Play[Any], intent: Ready) -> None:
    require_turns(play.fight)
    who = play.actor
    line = runners_of(play).read_line(intent.line or _ask_what(who), scope_of(play))
    command = line.command
    if not command.acted or command.gm_only or command.verb in ("ready", "autopilot", "maneuver", "hold", "march"):
        raise Refused(f"`{command.verb}` cannot be readied; ready something that {who.name} does, such as `attack`")
    if line.actor or line.forced or line.secret:
        raise Refused("Give the readied command alone; put any name, `force` or `secret` before `ready`")
    require_possible(play, who, line)
    when, doors = intent.when or _ask_when(who), _closed_doors(who)
    if when.lower() in ("door opens", "the door opens") and doors:
        when = f"{doors[0]} opens"
    if (opens := _OPENS.fullmatch(when)) and opens[1] not in doors:
        raise Refused(f"There is no closed door at {opens[1]}")
    who.update(readied=Readied(str(line), when))
    play.tell("X3", who, " readies an action", working=f"{line}, when {when}", tone="note")
    if not (opens or (when == ENEMY_COMES and position(who))) and intent.when:
        play.warn("The GM gives `go` when that happens; the app watches only for `enemy comes` or `SQUARE opens`")


def _ask_what(who: Someone) -> str:
    attack = attack_command(rules_of(who.play))
    lines = [attack.verb] if attack else []
    lines += [f"use {quoted(one.name)}" for one in specials_of(who) if one.step == "combat" and not one.problem(who)]
    lines += ["shove", "grab", "move"]
    options = (
        Option(one, one, one[0].upper() + one[1:].replace('"', ""), str(n) * (n < 10)) for n, one in enumerate(lines, 1)
    )
    return who.choose("X3", f"What does {who.name} ready?", options)


def _ask_when(who: Someone) -> str:
    whens = [ENEMY_COMES] * bool(position(who)) + [f"{at} opens" for at in _closed_doors(who)[:3]] + [_SAY_SO]
    options = (Option(one, one, f"When {one.replace('enemy', 'an enemy')}", str(n)) for n, one in enumerate(whens, 1))
    return who.choose("X3", f"What does {who.name} wait for?", options)


def _closed_doors(who: Someone) -> list[str]:
    """Return those that they know of, nearest first."""
    if (here := position(who)) is None:
        return []
    doors = [(x, y) for y, row in enumerate(known_map(who)) for x, sign in enumerate(row) if sign == grid.CLOSED_DOOR]
    return list(map(grid.square, sorted(doors, key=partial(grid.distance, here))))


class Go(Intent, frozen=True):
    who: Selector = NOBODY

    @classmethod
    def read(cls, words: Tokens, scope: Scope) -> Intent:
        if words and not starts_with_a_name(words, scope):
            return Instead(f"move {words.rest(unquote=False)}")
        return cls(read_name(words, scope)) if words else cls()


def _holders(play: Play[Any]) -> list[Someone]:
    return [one for one in play.everyone() if one.combatant.readied]


def _go(play: Play[Any], intent: Go) -> None:
    holders = [intent.who.one(play)] if intent.who else _holders(play)
    if not (holders and holders[0].combatant.readied):
        nobody = f"{holders[0].name} has not" if holders else "Nobody has"
        raise NothingToDo(f"{nobody} readied an action; `ready` does that, and `move` moves")
    who = pick_actor(holders, "X3", "Who takes their readied action?")
    play.require(not who.combatant.has_reacted, f"{who.name} has used their reaction")
    interruptions.go(who, None)


class React(Intent, frozen=True):
    """With no `offer`, the app asks. With no `name`, it is for all of their reactions."""

    offer: Offering = ""
    name: str = ""

    @classmethod
    def read(cls, words: Tokens, scope: Scope) -> Self:
        if not words:
            return cls()
        if offer := words.take(_OFFERS):
            return cls(offer, words.rest())
        name, _, last = words.rest(unquote=False).rpartition(" ")
        return cls(Tokens(last, REACT.usage).choice("how it is to be offered", _OFFERS), name.strip('"“”'))

    def words(self) -> Iterable[object]:
        return self.offer, self.name and quoted(self.name)


def reactions_of(who: Someone) -> dict[str, Offering]:
    """Return how each of their reactions is offered, by its name."""
    one, play = who.combatant, who.play
    found = {it.name: it.offer for it in one.effects if it.is_offered and not (it.secret and play.by_a_player)}
    return found | ({"attack": one.opportunity_attack} if play.shared_rule("opportunity_attacks") else {})


def _react(play: Play[Any], intent: React) -> None:
    who = play.actor
    if not (own := reactions_of(who)):
        raise NothingToDo(f"{who.name} has no reactions")
    chosen, offer = (
        [Tokens(quoted(intent.name)).choice(f"a reaction of {who.name}'s", own)] if intent.name else [*own],
        intent.offer,
    )
    if not offer:
        options = [
            Option(
                f"{way} {name}",
                (name, way),
                f"{name[0].upper()}{name[1:]}: {way}",
                "",
                "as now" * (way == (now or "ask")),
            )
            for name, now in own.items()
            for way in _OFFERS
        ]
        name, offer = who.choose("X1", f"How is {who.name} offered a reaction?", options)
        chosen = [name]
    for name in chosen:
        if name == "attack" and not any(one.name == name for one in who.combatant.effects):
            who.update(opportunity_attack=offer)
        else:
            uses.set_offer(who, name, offer)
    how = {"ask": "is asked about", "always": "always uses", "never": "never uses"}[offer]
    is_secret = not who.is_hero or any(one.secret for one in who.combatant.effects if one.name in chosen)
    play.tell("X1", who, f" {how} {join_words(chosen, 'and')}", tone="note", secret=is_secret)


def _release(play: Play[Any], _: Intent) -> None:
    who = play.actor
    held = held_by(who)
    if not (who.combatant.sustains or held):
        raise NothingToDo(f"{who.name} sustains nothing, and has grabbed nobody")
    play.tell("X5", who, " lets go", tone="note")
    for one, condition in held:
        conditions.end(one, condition, "P4")
    if who.combatant.sustains and not held:
        let_go(who)


def _change_the_moment(verb: str, play: Play[Any], _: Intent) -> None:
    moment = play.context.effect and play.context.effect.moment
    allowed = ("would be hurt",) if verb == "halve" else ("would be hit", "would be hurt", "would fail")
    if not (moment and moment.when in allowed):
        raise Refused(f"`{verb}` is a line for a special whose `when` is {join_words(map(quote_value, allowed))}")
    moment.is_negated |= verb == "negate"
    moment.halvings += verb == "halve"


_NOT_AN_EFFECTS = "it is a choice of whoever plays them"
READY = Command(
    "ready [COMMAND] [when TEXT]",
    "Hold an action for `when enemy comes`, `when SQUARE opens`, or until the GM says `go`",
    _ready,
    (("attack", "use", "shove", "grab", "move"), lambda play: ("when", "enemy", "comes", "opens", *names(play))),
    acted=True,
    step="combat",
    read=Ready.read,
    not_in_effects=_NOT_AN_EFFECTS,
)
REACT = Command(
    "react [ask|always|never [REACTION]]",
    "Say whether the app asks about a reaction, always uses it, or never does",
    _react,
    (_OFFERS, lambda play: [*map(quoted, reactions_of(play.actor))] if play.turn else []),
    acted=True,
    needs_up=False,
    at_any_time=True,
    read=React.read,
    not_in_effects=_NOT_AN_EFFECTS,
)
RELEASE = Command(
    "release",
    "Let go of whoever you have grabbed, or else of what you sustain",
    _release,
    acted=True,
    at_any_time=True,
    read=Intent.read,
)
COMMANDS = (
    READY,
    Command(
        "go [NAME]",
        "Have them take the action that they readied",
        _go,
        (lambda play: [quoted(one.name) for one in _holders(play)], ()),
        key=",",
        label="readied action",
        offered=lambda play: bool(_holders(play)),
        read=Go.read,
        not_in_effects=_NOT_AN_EFFECTS,
    ),
    REACT,
    RELEASE,
    Command(
        "negate",
        "In a reaction: the attack misses, the harm is stopped, or the check passes",
        partial(_change_the_moment, "negate"),
        read=Intent.read,
        does="restore",
    ),
    Command(
        "halve",
        "In a reaction: the harm is halved",
        partial(_change_the_moment, "halve"),
        read=Intent.read,
        does="restore",
    ),
)
