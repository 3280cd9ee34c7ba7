"""Exports fights as one HTML file that plays them back. It is the page's own drawing, fed from the file itself.

The file holds the same modules, and the same patches, that a live page is sent.
"""

import base64
import gzip
import hashlib
import re
from collections.abc import Sequence
from html import escape
from importlib import resources

from msgspec import json

from affray.replay.export import build_export
from affray.replay.retelling import story_of
from affray.replay.timeline import timeline
from affray.views.captions import captions_of
from affray.views.patches import patch_between
from affray.views.viewer import Viewer

_STYLES = ("base.css", "table.css", "map.css", "stage.css", "wide.css", "replay.css")
_IMPORT = re.compile(r'^import \{[^}]*\} from "\./(\w+\.js)";\n', re.MULTILINE)


def playable(viewers: Sequence[Viewer]) -> str:
    """Each frame is a patch on the one before, and all of them are packed, so that an evening makes a small file."""
    frames, fights = list[object](), []
    before: object = None
    for viewer in viewers:
        fight, start = build_export(viewer), len(frames)
        moments = {one.entry: one.kind for one in timeline(viewer).marks}
        told = {
            one.entry: one.text
            for one in fight.highlights
            if one.text and one.kind in ("turn", "stunt", "fall", "rescue", "roll")
        }
        fights.append({"start": start, "story": story_of(fight), "moments": sorted((moments | told).items())})
        for entry in viewer.log.entries():
            view = viewer.view(entry.number)
            frame = {"view": view, "captions": captions_of(view), "entry": entry}
            frames.append(patch_between(before, frame))
            before = frame
    data = gzip.compress(json.encode({"frames": frames, "fights": fights}), compresslevel=6, mtime=0)
    script = _with_its_imports("replay.js", set())
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    parts = {
        "title": escape(viewers[0].view(0).title),
        "policy": f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'",
        "style": "".join(map(_source, _STYLES)),
        "data": base64.b64encode(data).decode(),
        "script": script,
    }
    return re.sub(r"\$(\w+)\$", lambda found: parts[found[1]], _source("replay.template"))


def _source(name: str) -> str:
    return resources.files("affray.web").joinpath("page", name).read_text("utf-8")


def _with_its_imports(name: str, done: set[str]) -> str:
    """Join modules into one script, since a file that is opened from a disk may not load others."""
    if name in done:
        return ""
    done.add(name)
    text = _source(name)
    imported = [_with_its_imports(one, done) for one in _IMPORT.findall(text)]
    return "".join(imported) + re.sub("^export ", "", _IMPORT.sub("", text), flags=re.MULTILINE)
