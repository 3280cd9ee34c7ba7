"""Finds the file that `include` or `from` names. A few names stand for files that come with Affray."""

import os
from collections.abc import Iterable
from pathlib import Path

from affray.base.paths import bundled_bestiary, bundled_encounters, bundled_parties, common_conditions, own_bestiary
from affray.base.text import closest, quote_value
from affray.base.values import BadValue

COMMON_CONDITIONS = "conditions"
BESTIARY, OWN_BESTIARY = "bestiary", "my-bestiary"


def is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113 (this never raises)


def is_bundled(path: Path) -> bool:
    folder = next(iter(bundled_encounters().values())).parent
    return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))


def included_path(name: str, beside: Path, rules: str) -> Path:
    path = beside.parent / name
    if is_file(path):
        return path
    if name.lower() == COMMON_CONDITIONS:
        return common_conditions(rules)
    if name not in bundled_parties():
        fix = advice_on_missing(path, (COMMON_CONDITIONS, *bundled_parties()))
        raise BadValue(f"there is no file {quote_value(path.name)} to include; {fix}")
    return bundled_parties()[name]


def source_path(name: str, beside: Path, rules: str) -> Path:
    """Return the file that `from` names."""
    path = beside.parent / os.path.expanduser(name)  # noqa: PTH111 (Path.expanduser raises for an unknown user)
    if is_file(path):
        return path
    if name.lower() in (BESTIARY, OWN_BESTIARY):
        return bestiary_path(name, rules)
    bundled = bundled_encounters() | bundled_parties()
    if is_file(with_suffix := Path(f"{path}.toml")):
        return with_suffix
    if name not in bundled:
        fix = advice_on_missing(path, (BESTIARY, OWN_BESTIARY, *bundled))
        raise BadValue(f"there is no file {quote_value(name)} to take a combatant from; {fix}")
    return bundled[name]


def bestiary_path(name: str, rules: str) -> Path:
    """Return the bundled bestiary or the GM's own."""
    if name.lower() == BESTIARY:
        if bundled := bundled_bestiary(rules):
            return bundled
        raise BadValue(f"no bestiary is bundled for `{rules}`; name a file, or `{OWN_BESTIARY}`")
    if not is_file(own_bestiary(rules)):
        raise BadValue(f"you have no bestiary of your own for `{rules}` yet; `keep NAME` in a fight starts one")
    return own_bestiary(rules)


def advice_on_missing(path: Path, other_names: Iterable[str] = ()) -> str:
    try:
        nearby = [one.name for one in path.parent.glob("*.toml")]
    except (OSError, ValueError):
        nearby = []
    # Every file's name ends the same way, which would make any two of them look alike.
    by_stem = {name.removesuffix(".toml"): name for name in (*other_names, *nearby)}
    near = closest(path.name.removesuffix(".toml"), by_stem)
    return f"did you mean `{by_stem[near]}`?" if near else "its path starts from this file's folder"
