"""The builder's pages. Each shows one table or list of the file, with a field made from each key's declaration."""

from typing import Any, Literal

from msgspec import Struct

from affray.base.text import clean, fold, in_brief
from affray.base.values import KeyPath, canonical_key, is_nothing, word
from affray.declarations.combatants import reference_keys
from affray.encounter.group_edits import COMBATANT
from affray.encounter.source_files import top_level_key
from affray.forms.characters import CharacterMaker
from affray.forms.labels import EFFECT_ORDER, help_for, is_an_effect, label_of, noun_of
from affray.forms.shapes import Shape
from affray.frontend.builder.editor import CUSTOM, Editor, HeroEditor
from affray.ruleset.registry import load_rules

MORE = "\0more"
"""After a combatant's path, this names the page that has the rest of their keys."""
ABOUT: KeyPath = ("\0about",)
"""The path of the page that has the keys at the top of the file."""
_NOT_FOR_A_NEW_HERO = (
    "hero",
    "side",
    "count",
    "at",
    "hidden",
    "arrives",
    "auto",
    "together",
    "veteran",
    "aware",
    "calm",
)


class Field(Struct, frozen=True):
    path: KeyPath
    label: str
    kind: Literal["line", "lines", "flag", "choice", "page"]
    value: str | bool = ""
    """For a field that opens a page, this is a summary of the page."""
    choices: tuple[str, ...] = ()
    placeholder: str = ""
    help: str = ""


class Page(Struct, frozen=True):
    path: KeyPath
    title: str
    fields: list[Field]
    adds: str = ""
    """If the page is a list, what one entry is called."""


def page_at(editor: Editor, path: KeyPath) -> Page | None:
    """Return None if what the page showed is gone, as it may be after an undo."""
    if not editor.document.is_toml:
        return None
    if path == ABOUT:
        keys = [
            "title",
            "rules",
            "notes",
            "party_at",
            *(("fog", "dark", "room", "door") if editor.encounter.map else ()),
        ]
        return Page(path, "About", fields_for(editor, (), keys) + _strays(editor, ()))
    table = path[:-1] if path[-1:] == (MORE,) else path
    for length, key in enumerate(table):
        if (isinstance(key, int) or editor.shape(table[:length]).is_named) and editor.get(table[: length + 1]) is None:
            return None
    shape, title = editor.shape(table), _title(editor, path)
    if shape.is_list or shape.is_named:
        whole = editor.in_full(path)
        entries = [_entry(editor, (*path, key)) for key in (whole if shape.is_named else range(len(whole)))]
        return Page(path, title, entries, noun_of(str(path[-1])))
    if table[:1] == (COMBATANT,) and len(table) == 2:
        return Page(path, title, _combatant_fields(editor, table, is_the_rest=table != path))
    first = [key for key in EFFECT_ORDER if key in shape.keys] if is_an_effect(path) else []
    # A door's square is seldom what its form was opened to change.
    first = ["key", "pick", "locked", "secret"] if table[:1] == ("door",) else first
    return Page(path, title, fields_for(editor, path, [*dict.fromkeys((*first, *shape.keys))]) + _strays(editor, path))


def _combatant_fields(editor: Editor, path: KeyPath, is_the_rest: bool) -> list[Field]:
    keys, hero = editor.shape(path).keys, editor.is_hero(path[1])
    own = CharacterMaker(editor.rules_name).main_keys(hero)
    main = [*dict.fromkeys(("name", *(() if hero else ("count",)), *own, "special", "items", "notes"))]
    if isinstance(editor, HeroEditor):
        keys = [
            key for key in keys if key not in (*_NOT_FOR_A_NEW_HERO, *reference_keys(load_rules(editor.rules_name)))
        ]
    rest = [key for key in keys if key not in main]
    if is_the_rest:
        return fields_for(editor, path, rest)
    given = [label_of(key).lower() for key in rest if key != "hero" and editor.get((*path, key)) is not None]
    labels = ", ".join(label_of(key).lower() for key in rest)
    more = Field((*path, MORE), "More", "page", ", ".join(given), help=f"The other keys: {labels}.")
    return [*fields_for(editor, path, main), *_strays(editor, path), more]


def _strays(editor: Editor, path: KeyPath) -> list[Field]:
    """Return a field for each key that does not belong here, so that it can be seen and emptied."""
    known, table = editor.shape(path).keys, editor.document.get(path)
    strays = (
        [key for key in table if not {key, canonical_key(key), top_level_key(key)} & set(known)]
        if isinstance(table, dict)
        else []
    )
    return [
        Field((*path, key), clean(key), "line", Shape([]).text_of(table[key]), help="Empty this to remove it.")
        for key in strays
    ]


def fields_for(editor: Editor, table: KeyPath, keys: list[str]) -> list[Field]:
    return [field for key in keys for field in _fields(editor, (*table, key))]


def _fields(editor: Editor, path: KeyPath) -> list[Field]:
    shape, value, label = editor.shape(path), editor.get(path), label_of(str(path[-1]))
    about = help_for(path) or shape.description
    if path[-1] == "range":
        about = f"{shape.description} {help_for(path)}" if not is_an_effect(path[:-1]) else about
    usual, element = editor.usual(path), shape.inside(0 if shape.is_list else "")
    if (shape.is_list or shape.is_named) and element.keys:
        names = [_entry(editor, (*path, key)).label for key in _keys_of(editor.in_full(path))]
        return [Field(path, label, "page", ", ".join(names), help=about)]
    if shape.keys and not shape.is_list:
        return _table_fields(editor, path, label, about)
    if shape.is_flag:
        return [
            Field(
                path,
                label,
                "flag",
                word(usual if value is None else value) in ("true", "yes", "y", "on", "1"),
                help=about,
            )
        ]
    if shape.is_choice and not shape.is_list:
        return [_choice(path, label, shape, usual if value is None else value, about)]
    if shape.is_named:
        about = about or "Names with their numbers, such as: climbing 1, first aid 2"
    elif shape.is_list and not about:
        about = (
            f"Separate them with commas. {'Each is one of ' + ', '.join(element.choices) if element.choices else ''}"
        )
    is_long = path[-1] in ("notes", "read") or (shape.is_list and element.is_prose and path[-1] != "targets")
    text = shape.text_of(value).strip("\n")
    if not is_long:
        text = text.replace("\n", ", ")
    return [
        Field(path, label, "lines" if is_long else "line", text, placeholder=shape.text_of(usual or None), help=about)
    ]


def _table_fields(editor: Editor, path: KeyPath, label: str, about: str) -> list[Field]:
    """A table that also has stock values gets a choice of them, above the way to its own keys."""
    shape, value = editor.shape(path), editor.get(path)
    shown = editor.usual(path) if value is None else value
    summary = "" if shown is None or is_nothing(shown) else _summary(editor.in_full(path) or shown)
    about = (
        about or f"Enter opens its keys: {', '.join(label_of(key).lower() for key in shape.keys)}. Delete removes it."
    )
    if not (shape.is_choice and set(shape.choices) - {"none"}):
        return [Field(path, label, "page", summary, help=about)]
    own = "The line below makes your own" + (", such as one with a range." if "range" in shape.keys else ".")
    stock = _choice(path, label, shape, "" if isinstance(value, dict) else value, f"A stock one. {own}")
    if isinstance(value, dict):
        stock = Field(path, label, "choice", CUSTOM, (CUSTOM, *stock.choices), help=stock.help)
    return [stock, Field(path, "  details", "page", summary, help=about)]


def _choice(path: KeyPath, label: str, shape: Shape, value: Any, about: str) -> Field:
    text = shape.text_of(value)
    chosen = next((one for one in shape.choices if fold(one) in (fold(text), fold(f"d{text}"))), text)
    return Field(path, label, "choice", chosen, tuple(dict.fromkeys((*shape.choices, chosen, ""))), help=about)


def _keys_of(whole: Any) -> list[str | int]:
    return list(whole) if isinstance(whole, dict) else list(range(len(whole)))


def _entry(editor: Editor, path: KeyPath) -> Field:
    table = editor.in_full(path)
    name = path[-1] if isinstance(path[-1], str) else editor.get((*path, "at" if path[0] == "door" else "name"))
    rest = (
        {key: value for key, value in table.items() if canonical_key(key) != "name"} if isinstance(table, dict) else {}
    )
    return Field(path, clean(str(name or "(no name)")), "page", _summary(rest))


def _summary(table: Any) -> str:
    if not isinstance(table, dict):
        return clean(in_brief(table))
    given = (
        (key, value) for key, value in table.items() if value not in (None, "", "x", [], {}) and value is not False
    )
    return clean(
        ", ".join(in_brief(value) if key in ("name", "do") else f"{key} {in_brief(value)}" for key, value in given)
    )


def _title(editor: Editor, path: KeyPath) -> str:
    parts = []
    for length, key in enumerate(path):
        if key == MORE:
            parts.append("More")
        elif isinstance(key, int):
            name = editor.get((*path[: length + 1], "at" if path[0] == "door" else "name"))
            parts.append(clean(str(name or "(no name)")))
        elif editor.shape(path[:length]).is_named:
            parts.append(clean(key))
        elif key != COMBATANT:
            parts.append(label_of(key))
    return " ▸ ".join(parts)
