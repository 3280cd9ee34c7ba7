"""Builds one seat's view of a history. It copies only what the seat may see, and never copies and then deletes."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from affray.base.errors import Refused
from affray.base.text import clean, fold
from affray.commands.lines import head_of
from affray.commands.registry import commands_of
from affray.fight.answers import Ahead, Spot, Unanswered
from affray.fight.events import Harmed, Hit, Told
from affray.fight.questions import Dice, Option, Question
from affray.fight.speed import movement_left
from affray.fight.state import Fight
from affray.fight.turns import is_open, outcome_text
from affray.history.branches import actions_up_to, branch_end
from affray.history.run_action import everyone_asked, open_question
from affray.history.tree import Action, History, action_at
from affray.language.words import Words
from affray.ruleset.guard import RuleSetFailed
from affray.ruleset.items import fallen_to_loot, items_held_by
from affray.ruleset.registry import load_rules, read_only_play
from affray.views.advice import advise, advise_on_commands
from affray.views.chances import Advice
from affray.views.combatants import CombatantViews
from affray.views.coming import coming
from affray.views.dungeon import doors_of, fog_of, rooms_of
from affray.views.log import SeatLog
from affray.views.model import CombatantView, OptionView, QuestionView, View
from affray.views.narration import narrate
from affray.views.visibility import GM, SPECTATOR, Visibility
from affray.views.zones import zones_of


class Viewer:
    """Shows the current fight to one seat. Given a `line` of actions, such as a branch, it shows those instead."""

    def __init__(self, history: History, visibility: Visibility = GM, line: list[Action] | None = None) -> None:
        self.rules = load_rules(history.header.encounter.rules)
        self.visibility = visibility
        self._history = history
        self._line = history.actions if line is None else line
        self.log = SeatLog(self._line, visibility)
        self._combatant_views = CombatantViews(self.rules, visibility)

    @classmethod
    def named(
        cls, history: History, player: str | None = None, at: int | None = None, branch: int | None = None
    ) -> "Viewer":
        """Return the viewer that `--as`, `--at` and `--branch` ask for."""
        line = history.actions if branch is None else actions_up_to(branch_end(history, branch))
        line = line if at is None else line[: action_at(line, at).number + 1]
        visibility = visibility_of(player, line[-1].fight)
        if branch is not None and not visibility.gm:
            raise Refused("Only the GM can see what was undone; watch a branch as the GM")
        return cls(history, visibility, line)

    def as_seen_by(self, visibility: Visibility) -> "Viewer":
        return Viewer(self._history, visibility, self._line)

    def view(self, entry: int | None = None) -> View:
        """Return the view at the end, or at an entry of this seat's log. Each field is filled in explicitly."""
        history, visibility = self._history, self.visibility
        length = len(self.log) if entry is None else entry + 1
        action = self.log.moment(length - 1)
        encounter, fight = history.header.encounter, visibility.ahead(action)[0]
        seen = tuple(self._combatant_views.of(fight, who) for who in fight.order if visibility.sees(fight, who))
        parsed = head_of(action.command, self.rules)
        asked = open_question(history, action) if visibility.gm or not action.secret_wait else None
        in_turn = asked and parsed.actor is None and fight.turn == action.fight.turn
        unfinished = commands_of(self.rules).get(parsed.verb) if in_turn else None
        doing = unfinished and ("combat" if unfinished.verb == "autopilot" else unfinished.step)
        everyone = everyone_asked(history, action) if asked else []
        own, early = self._asked_of_this_seat(action), [one for one in everyone if visibility.plays(one.who)]
        awaited = [one.who for one in everyone if one.question and visibility.sees(fight, one.who)]
        return View(
            title=encounter.title,
            notes=encounter.notes if visibility.gm else "",
            rules=encounter.rules,
            house_rules=fight.house_rules,
            dice=history.dice,
            round=fight.round,
            turn=None if fight.turn is None else fight.combatants[fight.turn].name,
            step="move" if fight.turn is None else fight.step,
            doing=doing or None,
            ended=fight.ended,
            standing=self._standing(fight, seen),
            combatants=seen,
            map=visibility.map(fight),
            shared=self._shared(fight),
            question=self.question_view(own.question, fight, bool(action.early)) if own and own.question else None,
            waiting=fight.combatants[own.who if own else awaited[0]].name if awaited else None,
            awaited=tuple(fight.combatants[who].name for who in awaited if awaited[1:]),
            answered=narrate([event for one in early for event in one.events], fight, visibility),
            up_next=self._up_next(fight),
            log_length=length,
            attacks_left=self._attacks_left(fight),
            just_hit=self._just_hit(action) if visibility.gm and fight.has_turns else None,
            coming=coming(fight) if visibility.gm else (),
            reminders=fight.reminders if visibility.gm else (),
            in_camp=fight.in_camp,
            fight_number=history.header.campaign.number if history.header.campaign else 1,
            exploring=fight.exploring,
            aside=tuple(self._combatant_views.of(fight, who) for who in fight.aside if visibility.sees(fight, who)),
            fog=fog_of(fight, visibility),
            doors=doors_of(fight.field, visibility.gm),
            rooms=rooms_of(fight.field) if visibility.gm else (),
            read_aloud=_read_aloud(self.log.action(length - 1)),
            zones=zones_of(fight, visibility),
            turn_left=self._turn_left(fight) if self.rules.has_free_turns else (),
        )

    def advice(self, answers: Sequence[str]) -> Advice:
        action = self._line[-1]
        question = open_question(self._history, action)
        if question is None and self.visibility.gm:
            return advise_on_commands(action.fight, answers)
        if (own := self.question_to_answer()) is None:
            return Advice("", {})
        return advise(self._history, action, own, self.visibility, answers, is_first=own is question)

    def question_to_answer(self) -> Question | None:
        own = self._asked_of_this_seat(self._line[-1])
        return own.question if own else None

    def spot_of_the_question(self) -> Spot | None:
        """Return what tells this seat's question from any other in the same action."""
        own = self._asked_of_this_seat(self._line[-1])
        return own.spot if own else None

    def may_answer(self, action: Action) -> bool:
        """Return whether this seat may answer the first of the action's open questions."""
        own = self._asked_of_this_seat(action)
        return own is not None and own.question is open_question(self._history, action)

    def _asked_of_this_seat(self, action: Action) -> Ahead | None:
        """Only the GM makes the actor's choices in an action that the GM began, since they may list the hidden."""
        for one in everyone_asked(self._history, action) if self.visibility.gm or not action.secret_wait else ():
            is_theirs = isinstance(one.question, Dice) or (one.question and (one.question.imposed or action.by))
            if one.question and (self.visibility.gm or (is_theirs and self.visibility.plays(one.who))):
                return one
        return None

    def _up_next(self, fight: Fight) -> str | None:
        """Someone who is down counts if they have something to roll, such as a death save."""
        if fight.turn is None or fight.ended:
            return None
        for who in sorted(fight.order, key=fight.has_passed):
            one = fight.combatants[who]
            if (
                who != fight.turn
                and self.visibility.sees(fight, who)
                and (one.state == "up" or _rolls_while_down(fight, who))
            ):
                return one.name
        return None

    def _turn_left(self, fight: Fight) -> tuple[tuple[str, bool], ...]:
        play = read_only_play(fight)
        if not (play.turn and fight.has_turns):
            return ()
        left = movement_left(play.turn) if fight.step != "done" else 0
        # Speed is on the sheet, and a secret condition may change it.
        is_known = self.visibility.sees_sheet(fight, play.turn.id)
        move = (f"move {5 * left // 2} ft", left > 0) if is_known else ("move", True)
        return move, ("action", is_open(play, "combat")), ("bonus", is_open(play, "prep") or not is_known)

    def _standing(self, fight: Fight, seen: Sequence[CombatantView]) -> str:
        """In fog, a player cannot tell a won fight from an ambush."""
        sides = {one.side for one in seen if one.state == "up"}
        if fight.field.fog and not self.visibility.gm and sides == {fight.party_side}:
            return "No enemy is in sight" if fight.has_turns else ""
        return outcome_text(sides) if fight.has_turns else ""

    def _attacks_left(self, fight: Fight) -> int:
        if fight.turn is None or not fight.attacks_made or not self.visibility.sees_sheet(fight, fight.turn):
            return 0
        return max(fight.combatants[fight.turn].attacks - fight.attacks_made, 0)

    @staticmethod
    def _just_hit(action: Action) -> str | None:
        """An attack can land and do no harm, so failing that it is whoever else the action's first line names."""
        hurt = [event.who for event in action.events if isinstance(event, Hit | Harmed)]
        named = (
            [word for word in one.words if isinstance(word, int)] for one in action.events if isinstance(one, Told)
        )
        others = [ids[1] for ids in named if ids[1:]] if action.parent else []
        has_turn_passed = action.parent is not None and action.parent.fight.turn != action.fight.turn
        # After the turn has passed, only the autopilot's attack counts, and not a bite of poison as a turn starts.
        found = (hurt if others or not has_turn_passed else []) or others
        return action.fight.combatants[found[0]].name if found else None

    def _shared(self, fight: Fight) -> dict[str, list[str]]:
        try:
            shared = self.rules.draw_shared(fight.shared or self.rules.shared)
        except RuleSetFailed as failure:
            return {"error": [str(failure)]} if self.visibility.gm else {}
        bodies = [fight.combatants[who] for who in fallen_to_loot(fight)]
        items = [item.name for item in (*fight.treasure, *(item for one in bodies for item in items_held_by(one)))]
        return {**shared, "loot": [*items, *shared.get("loot", ())]} if items else shared

    def question_view(self, question: Question, fight: Fight, has_early_answers: bool = False) -> QuestionView:
        name = fight.combatants[question.who].name
        if isinstance(question, Dice):
            group = self._still_to_roll(question, fight) if self.visibility.gm and not has_early_answers else ()
            return QuestionView(name, question.title, question.rule, "roll", dice=question.dice, group=group)
        listed = (option for option in question.options if option.label and not option.barred)
        seen = (option for option in listed if option.about is None or self.visibility.sees(fight, option.about))
        # A target is listed once for each way of acting on them.
        summary_of = cache(lambda who: _target_summary(self._combatant_views.of(fight, who)))
        options = tuple(self._option(option, fight, summary_of) for option in seen)
        return QuestionView(name, question.title, question.rule, question.suggested, options, area=question.area)

    def _still_to_roll(self, question: Dice, fight: Fight) -> tuple[str, ...]:
        """Return the names in the group from this roller on, without those for whom the app rolls."""
        ids, mode = question.asking.group, self._history.dice
        later = (fight.combatants[who] for who in ids[ids.index(question.who) :]) if question.who in ids else ()
        names = tuple(one.name for one in later if not one.auto and (one.hero or mode == "typed"))
        return names if names[1:] else ()

    def _option(self, option: Option[Any], fight: Fight, summary_of: Callable[[int], str]) -> OptionView:
        about = option.about
        if about is not None and option.is_target:
            detail = summary_of(about)
        else:
            detail = option.detail if about is None or self.visibility.sees_sheet(fight, about) else ""
        name = None if about is None else fight.combatants[about].name
        shown = option.answer, option.label, option.key, detail, option.warning, option.group
        return OptionView(*shown, name, option.zone, option.foresee is not None)


def visibility_of(player: str | None, fight: Fight) -> Visibility:
    """Return the visibility of the GM, of a spectator, or of the player of the named combatants."""
    if player is None:
        return GM
    play, words = read_only_play(fight), Words(clean(player), "--as NAME")
    if fold(player) in ("spectator", "gm") and not any(fold(one.name) == fold(player) for one in play.everyone()):
        return GM if fold(player) == "gm" else SPECTATOR
    own = words.fighters(play)
    words.finish()
    return Visibility(frozenset(one.id for one in own))


def _rolls_while_down(fight: Fight, who: int) -> bool:
    if fight.combatants[who].state != "down" or "on_turn_skipped" not in (rules := load_rules(fight.rules)).turn_rules:
        return False
    try:
        rules.on_turn_skipped(read_only_play(fight).fighters[who])
    except (Unanswered, Refused):
        return True
    return False


def _read_aloud(action: Action) -> tuple[str, ...]:
    return tuple(str(one.words[0]) for one in action.events if isinstance(one, Told) and one.tone == "read")


def _target_summary(target: CombatantView) -> str:
    if target.state == "dead":
        return ", ".join((target.side, *target.remarks()))
    sheet = target.sheet
    health = (f"{sheet.health}/{sheet.max_health}", sheet.summary) if sheet else (target.hurt,)
    return ", ".join(filter(None, (target.side, *health, *target.remarks())))
