"""Turns a file's bytes into TOML tables, and fixes what editors and chats do to text. Line numbers are kept."""

import json
import re
from collections.abc import Callable
from typing import Any

import chardet
import tomli

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
LONG_STRING = r'"""(?:\\.|[^\\])*?"{3,5}|' r"'''.*?'{3,5}"
SHORT_STRING = r'"(?:\\.|[^"\\\n])*"|' r"'[^'\n]*'"
_ENDS_A_VALUE = r"(?=[^\S\n]*(?:[,\]}#=]|$))"
# Valid strings and comments are matched only so that they are skipped, since a curly quote inside one is intended.
_FIXABLE = re.compile(
    rf"(?P<valid>{LONG_STRING}|(?:{SHORT_STRING}){_ENDS_A_VALUE}|#[^\n]*)"
    r"|(?P<fence>^[ \t]*(?:```|~~~)[^\n]*)"
    r"|[“”„]{3}(?P<long>.*?)[“”]{3}"
    rf"|[“”„\"](?P<double>[^\n\"]{{0,4000}}?)[“”\"]{_ENDS_A_VALUE}"
    rf"|[‘’](?P<single>[^\n\"]{{0,4000}}?)[‘’']{_ENDS_A_VALUE}"
    r"|(?P<space>[\u00a0\u2000-\u200b\u202f\u3000\ufeff\x1a])",
    re.DOTALL | re.MULTILINE,
)
_LIKE_TOML = re.compile(r"\s*(?:\[|[\w\"'.-]+\s*=)")
_SINGLE_BRACKETS = re.compile(r"^[ \t]*\[[ \t]*combatants?[ \t]*\]", re.IGNORECASE | re.MULTILINE)
_NAME_IN_BRACKETS = re.compile(r'[ \t]*\[+combatants?[ .:]+"?([^\]"]+)', re.IGNORECASE)
_EXPLANATIONS = {
    ("Cannot overwrite", "Duplicate"): "this key is given twice; keep one, or start another `[[combatant]]`",
    ("Expected '='",): "a line is `key = value`, or a comment that starts with #",
    ("Illegal character '\\n'", "Unterminated string"): "a quote is never closed; add the closing quote",
    ("Unescaped '\\'",): "a backslash in double quotes must be doubled, or the text put in single quotes",
}
"""Plainer messages for tomli's errors. tomli has no error codes, so each is known by how its message begins."""


class BadSyntax(Exception):
    def __init__(self, line: int | None, message: str, fixed_text: str | None = None) -> None:
        super().__init__(message)
        self.line = line
        self.fixed_text = fixed_text
        """The text with this mistake fixed, if the fix is obvious, so that the later mistakes can be listed too."""


def decode(data: bytes, warn: Callable[[str], object] = lambda _: None) -> str:
    """Return the text with plain line ends. `warn` is told if the bytes are not read as Unicode."""
    found = chardet.detect(data, include_encodings=(*_UNICODE, "cp1252"), max_bytes=len(data) + 1, compat_names=False)
    # chardet names no encoding for a text with control characters in it, which Affray reads and strips.
    encoding = found["encoding"] or "utf-8"
    text = data.decode(encoding, errors="replace")
    if encoding not in _UNICODE and not data.isascii():
        warn("this is not Unicode, and is read as Windows-1252 (cp1252); if a letter looks wrong, save it as UTF-8")
    elif "\ufffd" in text:
        warn(f"this is read as {encoding.upper()}, but some bytes are not, and show as \ufffd; retype those letters")
    return re.sub("\r+\n|\r", "\n", text)


def _only_fenced_blocks(text: str) -> str:
    """If the text is a chat reply with fenced code blocks, blank out every line that is not in a block."""
    kept, inside = [], False
    for line in text.split("\n"):
        is_fence = line.lstrip().startswith(("```", "~~~"))
        inside ^= is_fence
        if not (inside or is_fence) and _LIKE_TOML.match(line):
            # TOML outside the fences means that this is not a chat reply. The fence may be inside a long string.
            return text
        kept.append(line if inside and not is_fence else "")
    return "\n".join(kept) if any(kept) else text


def fix_pasted_text(text: str) -> str:
    """Straighten curly quotes around values, and replace code fences and unusual spaces with plain spaces."""

    def fixed(match: re.Match[str]) -> str:
        kind = match.lastgroup or "valid"
        if kind == "valid":
            return match[0]
        if kind in ("fence", "space"):
            return " "
        quotes = '"""' if kind == "long" else '"'
        return f"{quotes}{match[kind]}{quotes}"

    return _FIXABLE.sub(fixed, _only_fenced_blocks(text))


def parse(text: str) -> dict[str, Any]:
    if "\0" in text:
        raise BadSyntax(None, "this is not a text file; save the encounter as plain text")
    if not text.strip():
        raise BadSyntax(None, "the file is empty; an encounter needs at least a [[combatant]] with a `name`")
    try:
        return tomli.loads(text)
    except tomli.TOMLDecodeError as error:
        raise _bad_syntax(error, text) from None
    except RecursionError:
        raise BadSyntax(None, "tables or lists are nested too deeply; an encounter needs only a few levels") from None
    except ValueError:
        raise BadSyntax(None, "a number has too many digits; shorten it") from None


def _bad_syntax(error: tomli.TOMLDecodeError, text: str) -> BadSyntax:
    """Explain tomli's error in a GM's terms."""
    lines = text.split("\n")
    line, column = lines[error.lineno - 1], error.colno - 1
    if _SINGLE_BRACKETS.match(line):
        message = "each combatant starts with double brackets; write `[[combatant]]`"
        return BadSyntax(error.lineno, message, _SINGLE_BRACKETS.sub("[[combatant]]", text))
    if named := _NAME_IN_BRACKETS.match(line):
        message = f'each combatant starts with `[[combatant]]`, and has `name = "{named[1][:40]}"` below it'
        return BadSyntax(error.lineno, message)
    through_value = line[:column] + re.split("[,}#]", line[column:], maxsplit=1)[0]
    bare = re.search(r"=\s*([^\s\"'\[{=,}#][^=,}#]*?)\s*$", through_value[-1000:])
    if bare and error.msg.startswith(("Invalid value", "Expected newline", "Unclosed inline")):
        value, start = bare[1], len(through_value) - len(bare.string) + bare.start(1)
        if re.fullmatch("0[0-9]+", value):
            lines[error.lineno - 1] = line[:start] + (value.lstrip("0") or "0") + line[start + len(value) :]
            return BadSyntax(error.lineno, "a number cannot start with 0; remove the 0", "\n".join(lines))
        yes_or_no = value.lower() in ("true", "false")
        meant = value.lower() if yes_or_no else json.dumps(value, ensure_ascii=False)
        lines[error.lineno - 1] = line[:start] + meant + line[start + len(value) :]
        message = (
            f"write `{meant}` in lower case" if yes_or_no else f"text needs quotes; write `{meant[:60]}` in quotes"
        )
        return BadSyntax(error.lineno, message, "\n".join(lines) if meant != value else None)
    for beginnings, message in _EXPLANATIONS.items():
        if error.msg.startswith(beginnings):
            lines[error.lineno - 1] = _stand_in_line(line, error.msg)
            return BadSyntax(error.lineno, message, "\n".join(lines) if lines[error.lineno - 1] != line else None)
    cause = error.msg[:1].lower() + error.msg[1:200]
    return BadSyntax(error.lineno, f"this is not valid TOML at column {error.colno}: {cause}")


def _stand_in_line(line: str, cause: str) -> str:
    """Return a valid line to stand in for a broken one, so that the rest of the file can be checked."""
    if cause.startswith("Illegal character"):
        unclosed = next((quote for quote in "\"'" if line.count(quote) % 2), "")
        return line.rstrip() + unclosed
    if cause.startswith("Unescaped"):
        return line.replace("\\", "/")
    with_equals = re.sub(r"^(\s*[\w-]+)\s*:", r"\1 =", line)
    if with_equals != line:
        return with_equals
    is_whole = line.count("{") == line.count("}") and not line.lstrip().startswith("[")
    return "" if is_whole and not cause.startswith("Unterminated") else line
