"""Builds one seat's view of a history. Every field is put in on purpose; none is copied and then deleted."""

from collections.abc import Sequence
from typing import Any

from affray.commands.dispatch import commands_of, parse
from affray.commands.words import Words
from affray.fight.questions import Dice, Option, Question
from affray.fight.state import Fight
from affray.fight.turns import is_open, standing
from affray.log.acting import open_question
from affray.log.history import Action, History
from affray.rules import glance, load_rules
from affray.views.advice import advise
from affray.views.model import Advice, CombatantView, Entry, OptionView, QuestionView, Shortcut, View
from affray.views.narration import narrate
from affray.views.portraits import Portraits, remarks
from affray.views.sight import Sight


class Viewer:
    """Follows the head of the history, or stays at the moment after `at` actions."""

    def __init__(self, history: History, player: str | None = None, at: int | None = None) -> None:
        self.rules = load_rules(history.header.encounter.rules)
        self._history = history
        self._at = at
        self._asked: tuple[Action | None, Question | None] = (None, None)
        self._sight = Sight(None if player is None else Words(player).only_fighter(glance(self._action.fight)).id)
        self._portraits = Portraits(self.rules, self._sight)

    def view(self, save: str | None = None) -> View:
        history, action, sight = self._history, self._action, self._sight
        encounter, fight = history.header.encounter, action.fight
        seen = tuple(self._portraits.of(fight, who) for who in fight.order if sight.sees(fight, who))
        turn = fight.turn if fight.turn is not None and sight.sees(fight, fight.turn) else None
        parsed = parse(action.command, self.rules)
        unfinished = commands_of(self.rules).get(parsed.verb) if action.asking and parsed.actor is None else None
        log_length = len(self._actions())
        return View(
            number=history.length if sight.gm else log_length,
            title=encounter.title,
            notes=encounter.notes if sight.gm else "",
            rules=encounter.rules,
            house_rules=fight.house_rules,
            dice=history.dice,
            save=save,
            round=fight.round,
            turn=None if turn is None else fight.combatants[turn].name,
            step="move" if turn is None else fight.step,
            doing=unfinished.step if unfinished and turn is not None else None,
            ended=fight.ended,
            standing=standing({one.side for one in seen if one.state == "up"}),
            combatants=seen,
            map=fight.map,
            shared=self.rules.draw_shared(glance(fight).shared),
            question=self._question(action),
            shortcuts=self._shortcuts(fight) if sight.gm else (),
            log_length=log_length,
            undo=_describe(action) if sight.gm and (action.parent or action.before_answer) else None,
            redo=_describe(history.undone.action) if sight.gm and history.undone else None,
        )

    def log(self, start: int = 0, stop: int | None = None) -> list[Entry]:
        actions = self._actions()[start:stop]
        return [Entry(number, narrate(action, self._sight)) for number, action in enumerate(actions, start)]

    @property
    def _action(self) -> Action:
        return self._history.after(self._at)

    def _actions(self) -> list[Action]:
        """A player's log is numbered without the actions that they cannot see, since a gap would tell."""
        line = self._history.line if self._at is None else self._history.line[: self._at + 1]
        return line if self._sight.gm else [line[0], *(one for one in line[1:] if narrate(one, self._sight))]

    def advice(self, answers: Sequence[str]) -> Advice:
        question = self._open_question()
        return advise(self._history, self._action, question, self._sight, answers) if question else Advice("", {})

    def _open_question(self) -> Question | None:
        """If it is this seat's to answer. It is kept, and with it the odds that have been worked out."""
        if self._asked[0] is not self._action:
            self._asked = self._action, open_question(self._history, self._action)
        question = self._asked[1]
        return question if question and self._sight.player in (None, question.who) else None

    def _question(self, action: Action) -> QuestionView | None:
        question, fight = self._open_question(), action.fight
        if question is None:
            return None
        name = fight.combatants[question.who].name
        if isinstance(question, Dice):
            return QuestionView(name, question.title, question.rule, "roll", dice=question.dice)
        listed = [option for option in question.options if option.label and not option.barred]
        seen = [option for option in listed if option.about is None or self._sight.sees(fight, option.about)]
        options = tuple(self._option(option, fight) for option in seen)
        # A suggestion may rest on a foe's sheet.
        open_book = all(option.about is None or self._sight.sees_sheet(fight, option.about) for option in listed)
        suggested = question.suggested if open_book or not options else options[0].answer
        return QuestionView(name, question.title, question.rule, suggested, options)

    def _option(self, option: Option[Any], fight: Fight) -> OptionView:
        about = option.about
        detail = option.detail if about is None or self._sight.sees_sheet(fight, about) else ""
        if about is not None and option.is_target:
            detail = _sketch(self._portraits.of(fight, about))
        # Numbered keys would show a gap where a hidden target is.
        key = option.key if self._sight.gm or not option.key.isdigit() else ""
        name = None if about is None else fight.combatants[about].name
        return OptionView(option.answer, option.label, key, detail, option.warning, option.group, name, option.zone)

    def _shortcuts(self, fight: Fight) -> tuple[Shortcut, ...]:
        able = fight.turn is not None and fight.combatants[fight.turn].state == "up"
        play = glance(fight)
        shortcuts = []
        for command in commands_of(self.rules).values():
            if not command.key:
                continue
            possible = able or not command.acted
            offered = command.offered is None or (possible and command.offered(play))
            shortcuts.append(
                Shortcut(
                    command.key,
                    offered if isinstance(offered, str) and offered else command.label,
                    command.verb,
                    "" if command.asks and command.asks(play) else command.prompts,
                    open=possible and (command.step is None or is_open(play, command.step)),
                    offered=bool(offered),
                )
            )
        return (*shortcuts, Shortcut("W", "write the party out", "party", "text", open=True, offered=fight.ended))


def _sketch(target: CombatantView) -> str:
    sheet = target.sheet
    health = (f"{sheet.health}/{sheet.max_health}", sheet.summary) if sheet else (target.hurt,)
    return ", ".join(filter(None, (target.side, *health, *remarks(target))))


def _describe(action: Action) -> str:
    if action.number == 0:
        return "an initiative roll"
    lines = narrate(action, Sight())
    return lines[0].text if lines else action.command
