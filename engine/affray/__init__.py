"""Affray's engine. The names in `__all__` and those of `affray.ruleset` are public; every other module is private."""

from importlib import import_module
from typing import TYPE_CHECKING

from affray.base.errors import AffrayError, Refused

__all__ = ["AffrayError", "Refused", "Table", "read_encounter"]

_MODULE_OF = {"Table": "affray.table.table", "read_encounter": "affray.encounter.reader"}

if TYPE_CHECKING:
    from affray.encounter.reader import read_encounter
    from affray.table.table import Table
else:

    def __getattr__(name: str) -> object:
        """These names load the whole engine, which `affray --help` and a forecast's workers need not wait for."""
        if name not in _MODULE_OF:
            raise AttributeError(f"module 'affray' has no attribute {name!r}")
        return getattr(import_module(_MODULE_OF[name]), name)

    def __dir__() -> list[str]:
        return [*globals(), *_MODULE_OF]
