"""`affray export`, which prints the recap and log of a fight or of a campaign."""

import json
from argparse import Namespace

from affray.cli.printing import print_file, warn
from affray.frontend.opening import read_history
from affray.history.find_file import find_file
from affray.history.links import fights_up_to, heroes_in
from affray.history.tree import History
from affray.replay.export import FightExport, as_csv, build_export, json_of, markdown
from affray.replay.html import html
from affray.replay.playable import playable
from affray.replay.retelling import retelling
from affray.views.viewer import Viewer
from affray.views.visibility import GM, SPECTATOR, Visibility


def export(arguments: Namespace) -> int:
    if arguments.recap and arguments.format == "csv":
        arguments.usage_error("a CSV file holds only the log; leave out --recap, or choose another --format")
    if arguments.format == "replay" and (arguments.recap or arguments.player not in (None, "spectator")):
        arguments.usage_error("a replay holds all that a spectator saw, and no more; leave out --recap and --as")
    if arguments.branch is not None and arguments.player is None:
        arguments.usage_error("only the GM can see what was undone; add --as gm, which also exports the secrets")
    history = read_history(arguments.file, warn)
    viewers = [Viewer.named(history, arguments.player, arguments.at, arguments.branch)]
    if arguments.player is None:
        viewers = [viewers[0].as_seen_by(SPECTATOR)]
    if arguments.campaign:
        earlier = fights_up_to(history, find_file(arguments.file), warn)[:-1]
        viewers[:0] = [Viewer(one, _same_seat(viewers[0].visibility, history, one)) for one in earlier]
    is_replay = arguments.format == "replay"
    print_file(playable(viewers) if is_replay else _written(list(map(build_export, viewers)), arguments))
    if arguments.player is None and not is_replay:
        warn("This is what a spectator may know; add `--as gm` for your notes and secrets too")
    return 0


def _same_seat(visibility: Visibility, history: History, earlier: History) -> Visibility:
    """Return what the same player saw of an earlier fight. Before their hero joined, they are a spectator."""
    if visibility.own is None:
        return GM
    own = {identity for who, identity in heroes_in(history).items() if who in visibility.own}
    return Visibility(frozenset(who for who, identity in heroes_in(earlier).items() if identity in own))


def _written(fights: list[FightExport], arguments: Namespace) -> str:
    with_log = not arguments.recap
    if arguments.format == "html":
        return html(*fights, with_log=with_log)
    if arguments.format == "csv":
        return as_csv(*fights, numbered=arguments.campaign)
    if arguments.format == "json":
        records = [json_of(fight, with_log) for fight in fights]
        return json.dumps({"fights": records} if arguments.campaign else records[0]) + "\n"
    return "\n".join(map(markdown, fights)) if with_log else retelling(fights).markdown
