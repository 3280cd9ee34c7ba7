"""Where encounters and saves are kept."""

import os
import re
from datetime import datetime
from importlib import resources
from pathlib import Path
from urllib.parse import unquote_to_bytes

import platformdirs

from affray.base import system
from affray.base.text import clean, fold

SAVE_SUFFIX = ".jsonl"


def bundled_encounters() -> dict[str, Path]:
    return _bundled_files("bundled", "encounters", "*.toml")


def bundled_parties() -> dict[str, Path]:
    return _bundled_files("bundled/parties", "encounters/parties", "*.toml")


def common_conditions(rules: str) -> Path:
    """Return the bundled file of common conditions for a rule set. A plug-in gets those that suit any game."""
    files = _bundled_files("bundled/conditions", "encounters/conditions", "*.toml")
    return files.get(rules) or files["any-game"]


def bundled_bestiary(rules: str) -> Path | None:
    return _bundled_files("bundled/bestiary", "encounters/bestiary", "*.toml").get(rules)


def own_bestiary(rules: str) -> Path:
    """Return where the GM's own bestiary for a rule set is kept. It may not exist yet."""
    return data_folder() / "bestiary" / f"{slug(rules)}.toml"


def data_folder() -> Path:
    return Path(os.environ.get("AFFRAY_DATA") or platformdirs.user_data_path("affray", appauthor=False))


def example_saves() -> dict[str, Path]:
    return _bundled_files("examples", "saves/examples", f"*{SAVE_SUFFIX}")


def _bundled_files(in_wheel: str, in_checkout: str, pattern: str) -> dict[str, Path]:
    """Return the files that come with Affray, by name. They are in a wheel's package, or at a checkout's root."""
    package = Path(str(resources.files("affray")))
    folder = package / in_wheel
    if not folder.is_dir():
        folder = package.parents[1] / in_checkout
    return {path.stem: path for path in sorted(folder.glob(pattern))}


def names_in_folder(typed: str, suffixes: tuple[str, ...]) -> tuple[int, tuple[str, ...]]:
    """Return where the last part of a half-typed path starts, and the folders and files that it could become."""
    folder, slash, start = typed.replace(os.sep, "/").rpartition("/")
    try:
        found = sorted(Path(folder + slash).expanduser().iterdir())
        names = [f"{path.name}/" if path.is_dir() else path.name for path in found if path.name.startswith(start)]
    except (OSError, RuntimeError, ValueError):
        names = []
    wanted = (name for name in names if name.endswith(("/", *suffixes)) and not name.startswith("."))
    return len(folder + slash), tuple(wanted)


def saves_folder() -> Path:
    if chosen := os.environ.get("AFFRAY_SAVES"):
        return Path(chosen)
    if Path("saves").is_dir():
        return Path("saves")
    return data_folder() / "saves"


def path_as_text(path: Path) -> str:
    """Write an absolute path so that a save can hold it. One that is not plain text becomes a `file:` address."""
    return path.as_posix() if clean(str(path)) == str(path) else path.as_uri()


def path_from_text(text: str) -> Path:
    is_address = text.startswith("file://")
    return Path(os.fsdecode(unquote_to_bytes(re.sub("^file://(/(?=[A-Z]:))?", "", text))) if is_address else text)


def relative_path(path: Path, folder: Path) -> str:
    """Write the way from the folder to the path so that any system can read it. From another drive, it is absolute."""
    try:
        return Path(os.path.relpath(path, folder)).as_posix()
    except ValueError:
        return path.as_posix()


def for_a_shell(*words: Path | str) -> str:
    """Quote the words of a command that the user may paste. One that is not plain text is spelled byte by byte."""

    def spelled(word: str) -> str:
        return "$'" + re.sub(rb"[^\w./-]", lambda found: b"\\%03o" % found[0][0], os.fsencode(word)).decode() + "'"

    return " ".join(system.quote(word) if clean(word) == word else spelled(word) for word in map(str, words))


def slug(title: str) -> str:
    """Turn any title into a file name that is safe to paste into a shell."""
    words = re.findall("[a-z0-9]+", " ".join(fold(word) for word in title.split()))
    name = "-".join(words)[:40].strip("-") or "fight"
    # Windows keeps these names for devices, and files move between systems.
    return f"{name}-fight" if re.fullmatch(r"con|prn|aux|nul|(com|lpt)\d", name) else name


def new_save_path(title: str, folder: Path | None = None) -> Path:
    return free_path((folder or saves_folder()) / f"{slug(title)}-{datetime.now():%Y%m%d-%H%M}{SAVE_SUFFIX}")


def free_path(wanted: Path) -> Path:
    """Return the wanted path, with a number added to its name if the path is taken."""
    path, copy = wanted, 1
    while os.path.lexists(path):
        copy += 1
        path = wanted.with_stem(f"{wanted.stem}-{copy}")
    return path
