"""A player's `undo`, `back` and `cancel`. Once dice have been seen, the player asks, and the GM allows or denies it."""

from msgspec.structs import replace

from affray.base.errors import Refused
from affray.fight.answers import Throw
from affray.fight.events import DoorSet, Event, Met, Seen, Told
from affray.fight.perception import side_of_a_seat
from affray.history.records import Moved
from affray.history.tree import NOTHING_TO_CANCEL, Action, History, TakeBack
from affray.views.branches import describe
from affray.views.narration import shown_lines
from affray.views.visibility import Visibility

ASKED = "You have asked the GM to take that back"
DENIED = "The GM has said no to taking that back"


def move_for(history: History, how: str) -> Moved:
    head = history.head
    if how == "cancel" and head.secret_wait:
        # To a player, an action that waits only for secret dice looks finished.
        raise Refused(NOTHING_TO_CANCEL)
    # Talk is put before an unfinished action by an amend, and a player's undo leaves that talk alone.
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


def allow(history: History) -> tuple[Moved, str]:
    request = _required(history)
    return move_for(history, request.how), f"Taken back for {request.user}: {describe(request.action)}"


def deny(history: History) -> str:
    history.take_back = request = replace(_required(history), is_denied=True)
    return f"It stands, and {request.user} is told"


def for_the_gm(history: History) -> str:
    request = _open_request(history)
    return f"{request.user} asks to take back: {describe(request.action)}" if request else ""


def for_a_player(history: History, user: str, latest_seen: Action) -> str:
    """Go by the latest action that the player has seen, so that a secret one changes nothing for them."""
    request = history.take_back
    if request is None or request.user != user or request.action is not latest_seen:
        return ""
    return DENIED if request.is_denied else ASKED


def _open_request(history: History) -> TakeBack | None:
    request = history.take_back
    return request if request and request.action is history.head and not request.is_denied else None


def _required(history: History) -> TakeBack:
    if request := _open_request(history):
        return request
    raise Refused("No player is asking to take something back")
