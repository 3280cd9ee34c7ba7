"""A player's `undo`, `back` and `cancel`. Once dice have been seen, the player asks, and the GM allows or denies it."""

from msgspec.structs import replace

from affray.base.errors import Refused
from affray.commands.lines import head_of
from affray.fight.answers import Throw
from affray.fight.events import DoorSet, Event, Met, Seen, Told
from affray.fight.perception import side_of_a_seat
from affray.history.records import Amended, Moved, Played
from affray.history.run_action import with_fewer_answers
from affray.history.tree import NOTHING_TO_CANCEL, Action, History, TakeBack
from affray.ruleset.registry import load_rules
from affray.views.branches import describe
from affray.views.narration import shown_lines
from affray.views.visibility import Visibility

ASKED = "You have asked the GM to take that back"
DENIED = "The GM has said no to taking that back"


def deed_under_talk(latest: Action, user: str) -> Action:
    """Return the player's action that only talk has followed, or else the latest action."""
    action, rules = latest, load_rules(latest.fight.rules)
    while action.parent and (command := head_of(action.command, rules).action) and command.does == "talk":
        action = action.parent
    return action if action.by and action.by.user == user else latest


def before_the_latest_answer(head: Action) -> Action | None:
    """Talk is put before an unfinished action by an amend, so the earlier answers are those of what it replaced."""
    action: Action | None = head
    while action and action.asking and action.command == head.command:
        if len(action.answers) + len(action.early) < len(head.answers) + len(head.early):
            return action
        action = action.before_answer or action.amends
    return None


def move_for(history: History, how: str, user: str) -> Moved | Amended:
    head = history.head
    if how == "cancel" and head.secret_wait:
        # To a player, an action that waits only for secret dice looks finished.
        raise Refused(NOTHING_TO_CANCEL)
    if how == "back" and not head.before_answer and (before := before_the_latest_answer(head)):
        earlier = replace(with_fewer_answers(history, before.answers), early=before.early)
        return Amended(earlier.n, how, head.number, (earlier,), head.drawn)
    if how == "undo" and (deed := deed_under_talk(head, user)) is not head:
        n, talk = history.length + 1, history.actions[deed.number + 1 :]
        return Amended(
            n, how, deed.number, tuple(Played(n, one.command, (), one.events, by=one.by) for one in talk), head.drawn
        )
    # A player's undo leaves alone any talk that was put before their unfinished action.
    if how == "undo" and head.amends and head.parent:
        return history.move("undo", head.parent)
    return {"undo": history.undo, "back": history.back, "cancel": history.cancel}[how]()


def needs_the_gm(head: Action, how: str, visibility: Visibility) -> bool:
    """Return whether this would take back a roll that the player saw, or a secret that they saw something come of.

    A secret roll that left no sign does not count, since the need to ask would give it away.
    """
    shown = shown_lines(head.events, head.fight, visibility)
    # These are the lines of a roll with a secret modifier, and of a move that a trap has stopped.
    if any(one.secret_working for one in shown):
        return True
    if any(_shows_more(one, head, visibility) for one in head.events):
        return True
    kept = head.before_answer if how == "back" else None
    throws = [one for one in head.answers[len(kept.answers) if kept else 0 :] if isinstance(one, Throw)]
    if not throws or any(not one.secret and visibility.sees(head.fight, one.who) for one in throws):
        return bool(throws)
    told = (one for one in head.events if isinstance(one, Told) and one.tone not in ("turn", "round"))
    is_shown = [one in shown for one in told]
    return any(is_shown[is_shown.index(False) :] if False in is_shown else is_shown)


def _shows_more(event: Event, action: Action, visibility: Visibility) -> bool:
    """Return whether the player has learned of a square, a foe or a lock by it."""
    if isinstance(event, Seen) and event.side == side_of_a_seat(action.fight, visibility.own or ()):
        return bool(event.squares)
    return isinstance(event, Met) or (isinstance(event, DoorSet) and event.door.is_tried)


def ask(history: History, user: str, how: str) -> str:
    earlier = history.take_back
    if earlier and earlier.action is history.head and earlier.is_denied:
        raise Refused(DENIED)
    history.take_back = TakeBack(user, how, history.head)
    return ASKED


def allow(history: History) -> tuple[Moved | Amended, str]:
    request = _required(history)
    return move_for(history, request.how, request.user), f"Taken back for {request.user}: {_what(request)}"


def deny(history: History) -> str:
    history.take_back = request = replace(_required(history), is_denied=True)
    return f"It stands, and {request.user} is told"


def for_the_gm(history: History) -> str:
    request = _open_request(history)
    return f"{request.user} asks to take back: {_what(request)}" if request else ""


def for_a_player(history: History, user: str, latest_seen: Action) -> str:
    """Go by the latest action that the player has seen, so that a secret one changes nothing for them."""
    request = history.take_back
    if request is None or request.user != user or request.action is not latest_seen:
        return ""
    return DENIED if request.is_denied else ASKED


def _what(request: TakeBack) -> str:
    return describe(deed_under_talk(request.action, request.user))


def _open_request(history: History) -> TakeBack | None:
    request = history.take_back
    return request if request and request.action is history.head and not request.is_denied else None


def _required(history: History) -> TakeBack:
    if request := _open_request(history):
        return request
    raise Refused("No player is asking to take something back")
