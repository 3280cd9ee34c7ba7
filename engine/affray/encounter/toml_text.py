"""Turns a file's bytes into TOML tables, and fixes what editors and chats do to text. Line numbers are kept."""

import codecs
import json
import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import chardet
import tomli

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
_BYTE_ORDER_MARKS = {
    **{codecs.BOM_UTF32_LE: "utf-32-le", codecs.BOM_UTF32_BE: "utf-32-be"},
    **{codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"},
}
LINE_END = r"\r+\n|\r|\n"
STRAY_BYTE = "[\udc00-\udcff]"
"""In an exact text, each of these characters stands for a byte that the encoding could not read."""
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


def _keep_stray_bytes(error: UnicodeError) -> tuple[str, int]:
    """Python's `surrogateescape` does the same, but fails on UTF-16."""
    assert isinstance(error, UnicodeDecodeError)
    return "".join(chr(0xDC00 + byte) for byte in error.object[error.start : error.end]), error.end


codecs.register_error("affray.keep", _keep_stray_bytes)


@lru_cache(maxsize=4)
def encoding_of(data: bytes) -> str:
    """Return a codec that neither strips nor adds a byte order mark."""
    if data.startswith(codecs.BOM_UTF8):
        return "utf-8"
    found = chardet.detect(data, include_encodings=(*_UNICODE, "cp1252"), max_bytes=len(data) + 1, compat_names=False)
    encoding: str | None = found["encoding"]
    if encoding in ("utf-16", "utf-32"):
        return next((name for mark, name in _BYTE_ORDER_MARKS.items() if data.startswith(mark)), f"{encoding}-le")
    # chardet names no encoding for a text with control characters in it, which Affray reads and strips.
    is_plain = encoding in (None, "ascii", "utf-8-sig") or (encoding == "cp1252" and data.isascii())
    return "utf-8" if is_plain else str(encoding)


def exact_text(data: bytes, encoding: str) -> str:
    """Return a text from which the same bytes can be made again."""
    return data.decode(encoding, errors="affray.keep")


@lru_cache(maxsize=4)
def encoding_notices(data: bytes) -> tuple[str, ...]:
    """Return what a user should be told if the bytes are not wholly Unicode."""
    encoding = encoding_of(data)
    if encoding not in _UNICODE:
        return ("this is not Unicode, and is read as Windows-1252 (cp1252); if a letter looks wrong, save it as UTF-8",)
    if "\ufffd" in data.decode(encoding, errors="replace"):
        return (
            f"this is read as {encoding.upper()}, but some bytes are not, and show as \ufffd; retype those letters",
        )
    return ()


def decode(data: bytes, warn: Callable[[str], object] = lambda _: None) -> str:
    """Return the text with plain line ends. `warn` is told if the bytes are not read as Unicode."""
    for notice in encoding_notices(data):
        warn(notice)
    text = exact_text(data, encoding_of(data)).removeprefix("\ufeff")
    # The tests spare a large bestiary two slow passes.
    text = text if text.isascii() else re.sub(STRAY_BYTE, "\ufffd", text)
    return re.sub(LINE_END, "\n", text) if "\r" in text else text


def prose_lines(text: str) -> set[int]:
    """If the text is a chat reply with fenced code blocks, return the index of every line that is not in a block."""
    prose, inside, has_fence = set(), False, False
    for index, line in enumerate(text.split("\n")):
        is_fence = line.lstrip().startswith(("```", "~~~"))
        inside, has_fence = inside ^ is_fence, has_fence or is_fence
        if not (inside or is_fence) and _LIKE_TOML.match(line):
            # TOML outside the fences means that this is not a chat reply. The fence may be inside a long string.
            return set()
        if is_fence or not inside:
            prose.add(index)
    return prose if has_fence else set()


def fix_pasted_text(text: str) -> str:
    """Straighten curly quotes around values, and blank out prose, code fences and unusual spaces.

    Each character keeps its position, so that an edit can be carried back to the text as it was written.
    """

    def fixed(match: re.Match[str]) -> str:
        kind = match.lastgroup or "valid"
        if kind == "valid":
            return match[0]
        if kind in ("fence", "space"):
            return " " * len(match[0])
        quotes = '"""' if kind == "long" else '"'
        return f"{quotes}{match[kind]}{quotes}"

    if prose := prose_lines(text):
        text = "\n".join(" " * len(line) if index in prose else line for index, line in enumerate(text.split("\n")))
    return _FIXABLE.sub(fixed, text)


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
