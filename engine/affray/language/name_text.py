"""Reads the names in a line.

A whole name wins over a group's word, and a group's word wins over the mere start of a name.
"""

import re
from itertools import product

from affray.base import limits
from affray.base.errors import NotUnderstood, Refused
from affray.base.text import (
    begins,
    begins_later_word,
    closest,
    fold,
    is_plural_of,
    join_words,
    name_parts,
    quote_value,
    quoted,
    without_number_sign,
)
from affray.battlefield import areas, grid
from affray.language.place_text import take_room
from affray.language.scope import Scope
from affray.language.selectors import BOUND, BY_CHECK, BY_SIDE_OF_THE_BEARER, Part, Selector
from affray.language.tokens import Tokens, is_quoted, unknown, unquoted

AND = ("and", "&", "+")
_ALL_OF = ("all", "all the", "all of the", "every", "each", "both", "both the", "the")
_EVERYONE = ("all", "everyone", "everybody")
_USUAL_SIDES = {"heroes": "party", "pcs": "party", "players": "party", "enemies": "foes", "monsters": "foes"}
_RANGE = re.compile(r"(?P<kind>.*?)#?(?P<first>[0-9]{1,3}) ?(?:[-–]|to|through) ?#?(?P<last>[0-9]{1,3})", re.IGNORECASE)


def read_name(words: Tokens, scope: Scope) -> Selector:
    """Take a combatant's whole name, with or without its spaces, or a part that only their name has."""
    if not words:
        raise words.refusal("Say who")
    part = _bound(words, scope) or _whole(words, scope) or _pattern(words, scope) or _part_of_a_name(words, scope)
    return Selector((part,), is_single=True)


def read_only_name(words: Tokens, scope: Scope) -> Selector:
    """Take one name, and refuse any words after it."""
    found = read_name(words, scope)
    if words.peek().lower() in (",", *AND):
        raise Refused(f"Only one combatant can be named here; give {unquoted(str(found))} a command of their own")
    words.finish()
    return found


def read_names(words: Tokens, scope: Scope, needs_commas: bool = True) -> Selector:
    """Take a list such as `a,b`, `bandit 1 and 2`, `bandit*` or `foes except ogre`.

    If no text can follow the list, `needs_commas` may be false.
    """
    parts, ahead = _list(words, scope, needs_commas), words.copy()
    if ahead.keyword("except", "except for", "but", "but not") and starts_with_a_name(ahead, scope):
        words.catch_up(ahead)
        return Selector(parts, _list(words, scope, needs_commas))
    return Selector(parts)


def whole_name(words: Tokens, scope: Scope) -> str | None:
    """Take a combatant's whole name and return it, or return None if no whole name comes next."""
    names = scope.names
    # The closing quote ends the name, so the words after it are never read as more of the name.
    if (first := words.peek()).startswith('"') and first[1:-1] in names:
        return words.word("who")
    by_fold = {fold(name): name for name in names}
    # A comma is part of a name only if what comes before it names nobody.
    for length, typed in (*words.phrases(), *words.phrases(past_commas=True)):
        if found := by_fold.get(fold(typed)) or by_fold.get(fold(without_number_sign(typed))):
            words.skip(length)
            return found
    return None


def starts_with_a_name(words: Tokens, scope: Scope) -> bool:
    if _bound(words.copy(), scope) or _group(words.copy(), scope) or _kind(words.copy(), scope):
        return True
    if _short_name(words.copy(), scope) or _room(words.copy(), scope):
        return True
    typed = words.peek(words.peek().lower() == "the").rstrip("*")
    typed = found["kind"] if (found := _RANGE.fullmatch(typed)) else typed
    return any(fits(name, typed) for name in scope.names for fits in (begins, begins_later_word))


def _list(words: Tokens, scope: Scope, needs_commas: bool) -> tuple[Part, ...]:
    parts: list[Part] = []
    kinds, kind = dict(scope.kind_by_name), ""
    while True:
        if not words:
            raise words.refusal("Say who")
        parts += _next_parts(words, scope, kind)
        kind = kinds.get(parts[-1].text, "") if parts[-1].by == "name" else ""
        has_comma, ahead = words.take([","]), words.copy()
        if has_comma and whole_name(words.copy(), scope):
            continue
        if ahead.keyword(*AND) and (_numbered(ahead.copy(), scope, kind) or starts_with_a_name(ahead, scope)):
            words.catch_up(ahead)
        elif not has_comma:
            other = None if needs_commas and is_quoted(words.peek()) else whole_name(words.copy(), scope)
            if other is None:
                return tuple(dict.fromkeys(parts))
            if needs_commas:
                cause = f"Put a comma between {unquoted(str(parts[-1]))} and {other}"
                repair = f" {words.peek_rest()}", f", {words.peek_rest()}"
                raise NotUnderstood(f"{cause}, or quotes around words that are not a name", words.peek(), repair)


def _next_parts(words: Tokens, scope: Scope, kind: str) -> list[Part]:
    """`kind` is that of the combatant who was named last, if any."""
    if part := _bound(words, scope) or _room(words, scope):
        return [part]
    if several := _range(words, scope, kind):
        return several
    part = _whole(words, scope) or _numbered(words, scope, kind) or _pattern(words, scope)
    ahead = words.copy()
    if part is None and (part := _kind(ahead, scope)) and not (part.text in scope.sides or _is_a_side(words, scope)):
        # `orcs 1 and 2` are two of them, while in `gain orcs 2 gold` the number counts the gold.
        if ahead.peek(1).lower() in ("", ",", *AND) and (one := _numbered(ahead, scope, part.text)):
            part = one
        words.catch_up(ahead)
        return [part]
    part = part if part and part.by != "kind" else None
    return [part or _group(words, scope) or _part_of_a_name(words, scope)]


def _room(words: Tokens, scope: Scope) -> Part | None:
    """Take a room's name, unless a combatant's whole name takes as many words."""
    if not scope.rooms:
        return None
    as_a_room, as_a_name = words.copy(), words.copy()
    as_a_room.keyword("in", "all in", "everyone in")
    room = take_room(as_a_room, scope)
    if room is None or (whole_name(as_a_name, scope) and len(as_a_name) <= len(as_a_room)):
        return None
    words.catch_up(as_a_room)
    return Part("squares", room)


def _is_a_side(words: Tokens, scope: Scope) -> bool:
    group = _group(words.copy(), scope)
    return group is not None and group.by == "side"


def _bound(words: Tokens, scope: Scope) -> Part | None:
    """In an effect, take `self` or `target`, unless the word begins a longer name, such as `Target Dummy`."""
    word = words.peek().lower()
    if not scope.in_effect or word not in BOUND or fold(whole_name(words.copy(), scope) or word) != word:
        return None
    words.skip()
    return Part("bound", word)


def _whole(words: Tokens, scope: Scope) -> Part | None:
    return Part("name", name) if (name := whole_name(words, scope)) else None


def _numbered(words: Tokens, scope: Scope, kind: str) -> Part | None:
    """Take a bare number as the name of someone of this kind, as in `bandit 1 and 2`."""
    name = f"{kind} {words.peek().lstrip('#')}"
    if not (kind and name[-1].isdigit() and name in scope.names):
        return None
    words.skip()
    return Part("name", name)


def _range(words: Tokens, scope: Scope, kind: str) -> list[Part]:
    """Take `bandit 1-3`, or just `1-3` after another of that kind."""
    for length, typed in words.phrases():
        if (found := _RANGE.fullmatch(typed)) and fold(typed) not in map(fold, scope.names):
            said = found["kind"].strip() or kind
            kinds = {one for _, one in scope.kind_by_name if begins(one, said) or is_plural_of(said, one)}
            kinds = {one for one in kinds if fold(one) == fold(said)} or kinds
            names = [f"{one} {n}" for one in kinds for n in range(int(found["first"]), int(found["last"]) + 1)]
            if len(kinds) == 1 and names[1:] and names[0] in scope.names and names[-1] in scope.names:
                words.skip(length)
                return [Part("name", name) for name in names if name in scope.names]
    return []


def _pattern(words: Tokens, scope: Scope) -> Part | None:
    ahead = words.copy()
    ahead.keyword("all")
    for length, typed in reversed(ahead.phrases()):
        # The words before a `*` must begin a name, so that `kir dazed*` is not a pattern.
        if "*" in typed and (length == 1 or any(begins(name, typed.partition("*")[0]) for name in scope.names)):
            ahead.skip(length)
            words.catch_up(ahead)
            return Part("pattern", fold(typed))
    return None


def _kind(words: Tokens, scope: Scope) -> Part | None:
    """Take a whole kind: `bandits`, `all the bandits` or `every bandit`."""
    ahead = words.copy()
    is_all = ahead.keyword(*_ALL_OF) not in (None, "the")
    for (length, typed), kind in product(ahead.phrases(), dict.fromkeys(kind for _, kind in scope.kind_by_name)):
        if is_plural_of(typed, kind) or (is_all and fold(typed) == fold(kind)):
            ahead.skip(length)
            words.catch_up(ahead)
            return Part("kind", kind)
    return None


def _group(words: Tokens, scope: Scope) -> Part | None:
    ahead = words.copy()
    ahead.keyword(*_ALL_OF, "the whole", "the entire", "whole", "entire")
    found = None
    if side := ahead.take(scope.sides):
        found = Part("side", side)
    elif scope.in_effect and (word := ahead.take(BY_SIDE_OF_THE_BEARER)):
        found = Part("bearer", word)
    elif (word := ahead.take(_USUAL_SIDES)) and len(scope.sides) == 2:
        found = Part("side", _USUAL_SIDES[word])
    if found:
        words.catch_up(ahead)
        return found
    if result := words.take(BY_CHECK):
        return Part("check", result)
    is_everyone = words.take(_EVERYONE)
    if words.take(["within"]):
        distance = words.number("how many squares", 0, limits.MAP_SIDE * 5)
        is_bare_feet = scope.rules.distances_in_feet and not (distance % 5 or words.peek().lower().startswith("square"))
        if words.take(("ft", "feet", "foot")) or is_bare_feet:
            distance //= 5
        words.take(("square", "squares"))
        words.take(["of"])
        if grid.is_square(words.peek()):
            center = _whole(words, scope)
            return Part("distance", "" if center else words.word("which square").lower(), distance, center)
        return Part("distance", "", distance, read_name(words, scope).parts[0])
    if areas.is_rectangle(squares := words.peek().lower().replace("–", "-")):
        words.skip()
        return Part("squares", squares)
    return Part("all") if is_everyone else None


def _short_name(words: Tokens, scope: Scope) -> Part | None:
    """Take `gob2` or `g2` for Goblin 2, unless it could be a square."""
    found = re.fullmatch(r"([^\W\d]+)([0-9]+)", words.peek())
    if found is None or (scope.has_map and re.fullmatch("[a-c]?[a-z]", found[1], re.IGNORECASE)):
        return None
    fits = [name for name, kind in scope.kind_by_name if name == f"{kind} {found[2]}" and begins(kind, found[1])]
    if len(fits) != 1:
        return None
    words.skip()
    return Part("name", fits[0])


def _part_of_a_name(words: Tokens, scope: Scope) -> Part:
    names, phrases = scope.names, words.phrases()
    # In `the wolf`, `the` is an article and not the start of the name Theo.
    is_an_article = words.peek().lower() == "the" and len(phrases) > 1
    if is_an_article and not any(begins(name, without_number_sign(phrases[-2][1])) for name in names):
        ahead = words.copy()
        ahead.skip()
        if starts_with_a_name(ahead, scope) or not any(begins(name, "the") for name in names):
            words.catch_up(ahead)
            return read_name(words, scope).parts[0]
    for fit, (length, phrase) in product((begins, begins_later_word), phrases):
        typed = without_number_sign(phrase)
        fits = [name for name in names if fit(without_number_sign(name), typed)]
        with_the_number = [name for name in fits if name.endswith(f" {words.peek(length)}") and name[-1].isdigit()]
        if len(with_the_number) == 1:
            # `gob 2` is Goblin 2.
            words.skip(length + 1)
            return Part("name", with_the_number[0])
        if fits[1:]:
            message = f"{quote_value(typed)} fits several; say {join_words(fits, most=6)}"
            raise NotUnderstood(message, phrase, (phrase, quoted(fits[0])))
        # `rat 9` is a mistyped number, and must not be taken to mean the only rat that is left.
        if fits and (after := words.peek(length)).lstrip("#").isdigit() and fits[0][-1].isdigit():
            typed = f"{phrase} {after}"
            message = f"Nobody here is called {quote_value(typed)}; did you mean `{fits[0]}`?"
            raise NotUnderstood(message, typed, (typed, quoted(fits[0])))
        if fits:
            words.skip(length)
            return Part("name", fits[0])
    typed = unquoted(words.peek())
    if numbered := _short_name(words, scope):
        return numbered
    if typed.lower() in BOUND:
        raise NotUnderstood(f"There is no `{typed.lower()}` here, since only an effect has one; name them", typed)
    if not names:
        raise NotUnderstood(f"Nobody here is called {quote_value(typed)}; the fight is empty", typed)
    by_part = {part: name for name in names for part in name_parts(name)}
    near = None if closest(typed, names) else by_part.get(closest(typed, by_part) or "")
    if near:
        message = f"Nobody here is called {quote_value(typed)}; did you mean `{near}`?"
        raise NotUnderstood(message, typed, (typed, quoted(near)))
    raise unknown(f"Nobody here is called {quote_value(typed)}", typed, names)
