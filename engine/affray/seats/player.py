"""A player's or a spectator's seat: what they may see, and what they may do."""

import contextlib

from msgspec.structs import replace

from affray.base.errors import Overrulable, Refused
from affray.base.text import closest, join_words, quote_value, quoted
from affray.commands.complete import complete
from affray.commands.lines import Head, head_of, read_line
from affray.commands.registry import all_commands, commands_of
from affray.commands.talk import Whisper
from affray.commands.wording import plain_line
from affray.fight.answers import ALL, Throw, exact_option
from affray.fight.questions import Choice, Dice, Question
from affray.fight.state import Fight, Setting
from affray.history import amend, run_action
from affray.history.records import Player
from affray.history.tree import Action
from affray.language.scope import scope_of
from affray.language.selectors import Part, Selector, by_name
from affray.language.words import Words
from affray.ruleset.command import Command, names
from affray.seats.draft import Draft
from affray.seats.local import BaseSeat
from affray.table import take_backs
from affray.table.proposals import proposal
from affray.table.seat_commands import GUEST
from affray.table.table import Table, checked_line, commit
from affray.views.between_fights import HeroForm
from affray.views.help import handbook
from affray.views.model import Completion, Handbook, Reply, View
from affray.views.shortcuts import is_for_players, own_lines, player_shortcuts
from affray.views.visibility import Visibility

_STILL_SETTING_UP = "The fight is still being set up; say it again in a moment"
_SINGLE_QUOTES = str.maketrans('"“”', "'''")
_UNDO_VERBS = ("undo", "back", "cancel")


class PlayerSeat(BaseSeat):
    """A player's seat. If the player has no combatants, it is a spectator's seat."""

    def __init__(self, table: Table, by: Player) -> None:
        super().__init__(table, Visibility(frozenset(by.own)))
        self._by = by
        self._commands = commands_of(self.viewer.rules)
        self._draft: Draft | None = None

    @property
    def _fight(self) -> Fight:
        """The fight as this player knows it, in which the turns of hidden combatants have already passed."""
        return self.viewer.visibility.ahead(self.history.head)[0]

    def view(self) -> View:
        fight, view = self._fight, self.viewer.view()
        latest = self.viewer.log.action(view.log_length - 1)
        if drafted := self._drafted_question():
            view = replace(view, question=self.viewer.question_view(drafted, fight))
        take_back = take_backs.for_a_player(self.history, self._by.user, latest)
        return replace(
            view,
            role="player" if self._by.own else "spectator",
            own=tuple(fight.combatants[who].name for who in self._by.own),
            saved=self.table.path is not None,
            shortcuts=player_shortcuts(fight, self._by, self.viewer.question_to_answer()) if self._by.own else (),
            undo=None if take_back == take_backs.DENIED else self._describe_undo(latest),
            may_cancel=bool(drafted or (view.question and self._is_theirs_to_take_back(self.history.head))),
            may_go_back=self._may_choose_again(),
            take_back=take_back,
            lacks_a_hero=self._lacks_a_hero,
            offers=self._offers(self._by.user),
        )

    def _describe_undo(self, latest: Action) -> str | None:
        """It goes by the latest action that the player has seen, so that a secret one changes nothing for them."""
        deed = take_backs.deed_under_talk(latest, self._by.user)
        lines = self.viewer.log.entry(self.viewer.log.number_of(deed.number)).lines
        if not (lines and self._is_theirs_to_take_back(deed)):
            return None
        return "ending the turn" if deed.command == "next" else lines[0].brief

    def _is_theirs_to_take_back(self, action: Action) -> bool:
        # Talk is put before an unfinished action by an amend, which leaves the action its player's.
        was_amended = action.amends and not (action.asking or action.before_answer)
        is_theirs = action.by is not None and action.by.user == self._by.user
        return is_theirs and not (was_amended or self.history.branched_from)

    def _drafted_question(self) -> Question | None:
        """A draft is dropped if it can no longer be played, or if the table has a question for this player."""
        question = None
        if self._draft and not (self._fight.has_turns or self.viewer.question_to_answer()):
            with contextlib.suppress(Refused):
                question = self._draft.question(self.table)
        self._draft = self._draft if question else None
        return question

    def handbook(self) -> Handbook:
        whole = handbook(self.viewer.rules, self._fight)
        return replace(whole, commands=tuple(one for one in whole.commands if one[0].split()[0] in self._verbs()))

    def complete(self, text: str) -> Completion:
        if not self._by.own:
            return Completion(0, ())
        play = run_action.play_for(self._fight, self._by)
        play.set_context(actor=self._by.own[0])
        parsed = head_of(text.lstrip(), self.viewer.rules)
        command = self._commands.get(parsed.verb)
        has_verb = bool(parsed.rest) or (bool(parsed.verb) and text.endswith(" "))
        if has_verb and not (command and is_for_players(command)):
            return Completion(0, ())
        whole = complete(play, self.viewer.question_to_answer(), text)
        if has_verb:
            return whole
        barred = {*all_commands(self.viewer.rules), *(f"{name}:" for name in names(play))} - {*self._verbs(), "roll"}
        return replace(whole, words=tuple(word for word in whole.words if word not in barred))

    def play(self, line: str) -> Reply:
        line = checked_line(line)
        verb, _, rest = line.partition(" ")
        if verb.lower() == "propose" and "propose" not in self._commands:
            return self._propose(rest)
        if not self._by.own:
            return self._speak_with_no_hero(verb, rest)
        warnings: list[str] = []
        parsed = head_of(line, self.viewer.rules)
        command = self._commands.get(parsed.verb)
        try:
            if command and command.does == "talk" and not (parsed.forced or parsed.secret):
                self._talk(command, parsed)
            elif line and self._drafted_question() and (draft := self._draft):
                is_dropped = line.lower() in _UNDO_VERBS
                self._draft = (
                    None
                    if is_dropped
                    else replace(draft, replies=(*draft.replies, self._unforced(line))).played(self.table)
                )
            elif line.lower() in _UNDO_VERBS:
                return Reply(self._take_back(line.lower()))
            elif line and self._must_answer_first():
                self._answer(line, warnings)
            elif line:
                self._act(plain_line(line, run_action.play_for(self._fight, self._by)), warnings)
        except Overrulable as refusal:
            raise Refused(f"{refusal.reason}. Only the GM can overrule that") from None
        return Reply("", warnings)

    def hero_form(self, chosen: dict[str, Setting], at_random: bool) -> HeroForm:
        # Most tables make no hero, and do not wait for the forms to load.
        from affray.forms.hero_form import hero_form

        return hero_form(self._fight, chosen, at_random, [one.name for one in self.viewer.view().present])

    @property
    def _lacks_a_hero(self) -> bool:
        seat = self.history.seats.get(self._by.user)
        return seat is not None and seat.role == "player" and not self._by.own

    def _speak_with_no_hero(self, verb: str, words: str) -> Reply:
        if not self._lacks_a_hero:
            raise Refused("A spectator only watches")
        if verb.lower() != "say" or not words:
            raise Refused("Until you have a hero, you can only `say` something to everyone")
        if self.history.head.asking and self.history.head.parent is None:
            raise Refused(_STILL_SETTING_UP)
        # The line is played as the GM's, so none of the words may get outside the quotes.
        line = f'say "{self._by.user.removeprefix(GUEST)} says: {words.translate(_SINGLE_QUOTES)}"'
        commit(self.table, (amend.put_first if self.history.head.asking else run_action.begin)(self.history, line))
        return Reply("")

    def _propose(self, table: str) -> Reply:
        fight = self._fight
        seen = tuple(who for who in fight.present if self.viewer.visibility.sees(fight, who))
        as_seen = replace(fight, order=seen, aside=())
        offer = proposal(self.history, self._by.user, table, as_seen)
        commit(self.table, offer)
        return Reply(f"{offer.name} is offered to the GM")

    def _talk(self, command: Command, parsed: Head) -> None:
        """Talk never waits for a turn, or for a question to be answered."""
        history, play = self.history, run_action.play_for(self._fight, self._by)
        speaker = Words(parsed.actor).only_fighter(play).id if parsed.actor else self._own_doer()
        if speaker not in self._by.own:
            raise Refused("You can speak only as your own combatant")
        if not history.head.asking:
            line = f"{quoted(play.fighters[speaker].name)}: {command.verb} {parsed.rest}"
            commit(self.table, run_action.begin(history, line, self._by))
            return
        if history.head.parent is None:
            raise Refused(_STILL_SETTING_UP)
        # The line is played as the GM's, so it must have the names that the GM knows.
        play.set_context(actor=speaker, is_fresh=True)
        said, known = (
            read_line(f"{command.verb} {parsed.rest}", scope_of(play)),
            history.fight_without_open_action.combatants,
        )
        if isinstance(whisper := said.intent, Whisper) and whisper.to:
            to = tuple(Part("name", known[one.id].name) for one in whisper.to.all(play) if one.id < len(known))
            said = replace(said, intent=replace(whisper, to=Selector(to)))
        line = str(replace(said, actor=by_name(known[speaker].name)))
        commit(self.table, amend.put_first(history, line))

    def _own_doer(self) -> int:
        """Return who acts when nobody is named: their combatant who has the turn, or else the first who is up."""
        fight = self._fight
        return min(self._by.own, key=lambda who: (who != fight.turn, fight.combatants[who].state != "up"))

    def _verbs(self) -> set[str]:
        """Return the verbs that this player may use."""
        if not self._by.own:
            return set()
        return {*(verb for verb, one in self._commands.items() if is_for_players(one)), *_UNDO_VERBS}

    def _take_back(self, how: str) -> str:
        """Take it back, or ask the GM to. Return what to tell the player."""
        history = self.history
        head = history.head
        if how == "back" and self._may_choose_again():
            commit(self.table, take_backs.move_for(history, how, self._by.user))
            return ""
        head = take_backs.deed_under_talk(head, self._by.user) if how == "undo" else head
        if not self._is_theirs_to_take_back(head):
            raise Refused("You can take back only your own action, while it is the latest; ask the GM")
        if how == "back" and head.before_answer and not self._gave_the_answer_after(head.before_answer):
            raise Refused("The latest answer was not yours; `undo` takes back your whole action")
        move = take_backs.move_for(history, how, self._by.user)
        if take_backs.needs_the_gm(head, how, self.viewer.visibility):
            return take_backs.ask(history, self._by.user, how)
        commit(self.table, move)
        return ""

    def _may_choose_again(self) -> bool:
        """Return whether the player has made a choice, such as a defense, that has led only to another question."""
        head = self.history.head
        before = take_backs.before_the_latest_answer(head)
        if not (before and self.viewer.question_to_answer()):
            return False
        given = (*head.answers[len(before.answers) :], *(one.answer for one in head.early[len(before.early) :]))
        has_rolled = any(isinstance(one, Throw) for one in given)
        return not has_rolled and len(before.events) == len(head.events) and self._gave_the_answer_after(before)

    def _gave_the_answer_after(self, before: Action) -> bool:
        if early := self.history.head.early[len(before.early) :]:
            return early[0].spot[1] in self._by.own
        return self.viewer.may_answer(before)

    def _must_answer_first(self) -> bool:
        """With no turns, only a question of their own holds a player up."""
        head = self.history.head
        is_free = head.parent and not (head.fight.has_turns or self.viewer.question_to_answer())
        return head.asking and not (head.secret_wait or is_free)

    @staticmethod
    def _unforced(line: str) -> str:
        if line.lower().startswith("force "):
            raise Refused("Only the GM can overrule")
        return line

    def _answer(self, line: str, warnings: list[str]) -> None:
        question = self.viewer.question_to_answer()
        if question is None:
            waiting = self.viewer.view().waiting
            raise Refused(f"The table is waiting for {f'an answer for {waiting}' if waiting else 'the GM'}")
        if not (isinstance(question, Choice) and exact_option(line, question)):
            line = self._unforced(line)
        if line == ALL:
            raise Refused("Only the GM can answer for everyone")
        parsed = head_of(line, self.viewer.rules)
        command = self._commands.get(parsed.verb)
        if isinstance(question, Dice) and command and command.own and command.before_a_roll and self._fight.is_set_up:
            self._play_before_roll(command, parsed.rest, question.who)
        else:
            commit(self.table, run_action.answer(self.history, line, warnings, by_the_gm=False, who=question.who))

    def _play_before_roll(self, command: Command, named: str, roller: int) -> None:
        """Play a command that must come before the roll that is asked for, such as spending Fate on a defense.

        The command is inserted before the unfinished action, which keeps its dice.
        """
        is_named = named and f"{command.verb} {named}" != command.key_line
        if is_named and Words(named).only_fighter(run_action.play_for(self._fight, self._by)).id != roller:
            raise Refused(f"Just now, `{command.verb}` is only for whoever is asked for dice")
        # The line is played as the GM's, so it must have the name that the GM knows.
        line = f"{command.verb} {quoted(self.history.fight_without_open_action.combatants[roller].name)}"
        try:
            commit(self.table, amend.put_first(self.history, line))
        except Overrulable:
            raise
        except Refused:
            raise Refused(f"It is too late for `{command.verb}` on this roll") from None

    def _act(self, line: str, warnings: list[str]) -> None:
        fight, by = self._fight, self._by
        parsed = head_of(line, self.viewer.rules)
        command = self._commands.get(parsed.verb)
        if parsed.forced:
            raise Refused("Only the GM can overrule")
        if parsed.secret:
            raise Refused("Only the GM can use `secret`")
        if parsed.command is None:
            near = closest(parsed.verb, self._verbs())
            raise Refused(
                f"{quote_value(parsed.verb)} is not a command; "
                + (f"did you mean `{near}`?" if near else "`?` lists them")
            )
        if command is None or not is_for_players(command):
            raise Refused(f"Only the GM can use `{parsed.verb}`")
        if command.own and (not parsed.rest or line == command.key_line):
            line = self._line_for_whoever_is_meant(command, parsed.actor)
            parsed = head_of(line, self.viewer.rules)
        elif command.acted and parsed.actor is None and self._needs_no_turn(command):
            line = f"{quoted(fight.combatants[self._own_doer()].name)}: {line}"
            parsed = head_of(line, self.viewer.rules)
        in_turn = self._require_own_combatant(command, parsed.rest if command.own else parsed.actor, fight)
        head = self.history.head
        if head.asking and not head.secret_wait:
            self._draft = Draft(by, line).played(self.table)
            return
        if head.secret_wait or (in_turn and self.viewer.visibility.hides_the_turn(head.fight)):
            # The command is tried first, so that no hidden turn is ended for a command that is then refused.
            run_action.begin(self.history, line, by, fight)
            self._settle_secret_questions()
            if in_turn:
                self._pass_hidden_turns()
            # What has just been settled may have asked for dice, changed who is next, or put the target out of reach.
            if not (self.history.head.asking or (in_turn and self.history.head.fight.turn != fight.turn)):
                with contextlib.suppress(Refused):
                    commit(self.table, run_action.begin(self.history, line, by, warnings=warnings))
                    return
            warnings.append("Something else came first, so that was not played; give it again on your turn")
            return
        commit(self.table, run_action.begin(self.history, line, by, warnings=warnings))

    def _line_for_whoever_is_meant(self, command: Command, actor: str | None) -> str:
        """Complete a command that names nobody after its verb. A point is never spent on a guess at whose it is."""
        if actor:
            return f"{command.verb} {actor}"
        fight = self._fight
        lines = own_lines(command, fight, self._by)
        # What is spent in hindsight may be for anyone, whoever has the turn.
        if fight.turn in lines and not command.in_hindsight:
            return lines[fight.turn]
        if len(lines) > 1:
            raise Refused(f"Say for whom: {join_words(f'`{one}`' for one in lines.values())}")
        return next(iter(lines.values()), f"{command.verb} {quoted(fight.combatants[self._own_doer()].name)}")

    def _needs_no_turn(self, command: Command) -> bool:
        fight, own = self._fight, self._by.own
        return not fight.has_turns or (
            (command.anytime or command.at_any_time) and fight.turn not in own and len(own) == 1
        )

    def _require_own_combatant(self, command: Command, named: str | None, fight: Fight) -> bool:
        """Refuse the command unless it is for one of this player's combatants. Return whether it is played in turn."""
        own = join_words((fight.combatants[who].name for who in self._by.own), "and")
        if named is None:
            if not fight.has_turns:
                raise Refused("There are no turns in camp" if fight.in_camp else "There are no turns while you explore")
            if fight.turn not in self._by.own:
                fix = f"; `NAME: {command.verb} ...` does it out of turn" if command.anytime else ""
                raise Refused(f"It is not your turn: you play {own}{fix}")
            return True
        words, play = Words(named), run_action.play_for(fight, self._by)
        # An `own` command may have more words after the name.
        if any(
            one.id not in self._by.own for one in (words.fighters(play) if command.own else [words.only_fighter(play)])
        ):
            raise Refused(f"You play {own}, and nobody else")
        if not (command.own or command.anytime or command.at_any_time or not fight.has_turns):
            raise Refused("Only the GM can have someone do that out of turn")
        return False

    def _settle_secret_questions(self) -> None:
        """Have the app answer what the GM is being asked in secret, since a refusal would tell of the wait."""
        history = self.history
        while history.head.secret_wait and (question := run_action.open_question(history, history.head)):
            reply = "roll" if isinstance(question, Dice) else question.advised().answer
            commit(self.table, history.cancel() if reply == "cancel" else run_action.answer(history, reply))

    def _pass_hidden_turns(self) -> None:
        """End the turns of the hidden combatants who come before this player, who has been shown that it is their turn.

        A hidden combatant who has done nothing yet holds their turn, and does not lose it.
        """
        history = self.history
        while not history.head.asking and self.viewer.visibility.hides_the_turn(fight := history.head.fight):
            can_hold = fight.step == "move" and fight.combatants[fight.turn or 0].state == "up"
            commit(self.table, run_action.begin(history, "hold" if can_hold else "next"))
            self._settle_secret_questions()
