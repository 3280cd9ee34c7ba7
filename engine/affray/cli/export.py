"""`affray export`, which prints a fight's recap and log."""

import sys
from argparse import Namespace

from affray.cli.printing import warn
from affray.frontend.catalog import read_history
from affray.replay.export import as_csv, as_json, build_export, markdown
from affray.replay.html import html
from affray.views.viewer import Viewer

_WRITERS = {"md": markdown, "html": html, "csv": as_csv, "json": as_json}


def export(arguments: Namespace) -> int:
    history = read_history(arguments.file, warn)
    viewer = Viewer.named(history, arguments.player, arguments.at, arguments.branch)
    text = _WRITERS[arguments.format](build_export(viewer))
    # The formats declare that they are UTF-8, so they must be written that way in any locale.
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(encoding="utf-8")
    sys.stdout.write(text)
    return 0
