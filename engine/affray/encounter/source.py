"""From a file's bytes to TOML tables, mending what editors and chat programs do to text. Line numbers are kept."""

import codecs
import json
import re
from typing import Any

import tomli

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
LONG_STRING = r'"""(?:\\.|[^\\])*?"{3,5}|' r"'''.*?'{3,5}"
SHORT_STRING = r'"(?:\\.|[^"\\\n])*"|' r"'[^'\n]*'"
_ENDS_A_VALUE = r"(?=[^\S\n]*(?:[,\]}#=]|$))"
# Strings and comments are matched so that they are passed over: a curly quote inside one is meant.
_MENDABLE = re.compile(
    rf"(?P<sound>{LONG_STRING}|(?:{SHORT_STRING}){_ENDS_A_VALUE}|#[^\n]*)"
    r"|(?P<fence>^[ \t]*(?:```|~~~)[^\n]*)"
    r"|[“”„]{3}(?P<long>.*?)[“”]{3}"
    rf"|[“”„\"](?P<double>[^\n\"]{{0,4000}}?)[“”\"]{_ENDS_A_VALUE}"
    rf"|[‘’](?P<single>[^\n\"]{{0,4000}}?)[‘’']{_ENDS_A_VALUE}"
    r"|(?P<space>[\u00a0\u2000-\u200b\u202f\u3000\ufeff\x1a])",
    re.DOTALL | re.MULTILINE,
)
_LIKE_TOML = re.compile(r"\s*(?:\[|[\w\"'.-]+\s*=)")
_SINGLE_BRACKETS = re.compile(r"^[ \t]*\[[ \t]*combatants?[ \t]*\]", re.IGNORECASE | re.MULTILINE)
_EXPLANATIONS = {
    ("Cannot overwrite", "Duplicate"): "this key is given twice; keep one, or start another `[[combatant]]`",
    ("Expected '='",): "a line is `key = value`, or a comment that starts with #",
    ("Illegal character '\\n'", "Unterminated string"): "a quote is never closed; add the closing quote",
    ("Unescaped '\\'",): "a backslash in double quotes must be doubled, or the text put in single quotes",
}


class BadSyntax(Exception):
    def __init__(self, line: int | None, message: str, as_meant: str | None = None) -> None:
        super().__init__(message)
        self.line = line
        self.as_meant = as_meant
        """The text without this slip, if its meaning is plain, so that the mistakes after it can be listed too."""


def decode(data: bytes) -> str:
    """Text with plain line ends, from UTF-8, UTF-16, UTF-32 or Windows-1252."""
    encoding = next((name for mark, name in _BYTE_ORDER_MARKS if data.startswith(mark)), "utf-8-sig")
    if encoding == "utf-8-sig" and len(data) > 1 and (data[0] == 0) != (data[1] == 0):
        encoding = "utf-16-le" if data[0] else "utf-16-be"
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        text = data.decode("cp1252", errors="replace")
    return re.sub("\r+\n|\r", "\n", text)


def unfenced(text: str) -> str:
    """Of a chat's reply that is pasted whole, only its one fenced block, on the lines where it stood."""
    lines = text.split("\n")
    fences = [place for place, line in enumerate(lines) if line.lstrip().startswith(("```", "~~~"))]
    outside = (*lines[: fences[0]], *lines[fences[1] :]) if len(fences) == 2 else ()
    # A key or a table out there is part of the file, and so is a fence inside a long string.
    if not outside or any(_LIKE_TOML.match(line) for line in outside):
        return text
    return "\n" * (fences[0] + 1) + "\n".join(lines[fences[0] + 1 : fences[1]])


def mend(text: str) -> str:
    def mended(match: re.Match[str]) -> str:
        kind = match.lastgroup or "sound"
        if kind == "sound":
            return match[0]
        if kind in ("fence", "space"):
            return " "
        quotes = '"""' if kind == "long" else '"'
        return f"{quotes}{match[kind]}{quotes}"

    return _MENDABLE.sub(mended, unfenced(text))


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
    lines = text.split("\n")
    line, column = lines[error.lineno - 1], error.colno - 1
    if _SINGLE_BRACKETS.match(line):
        message = "each combatant starts with double brackets; write `[[combatant]]`"
        return BadSyntax(error.lineno, message, _SINGLE_BRACKETS.sub("[[combatant]]", text))
    through_value = line[:column] + re.split("[,}#]", line[column:], maxsplit=1)[0]
    bare = re.search(r"=\s*([^\s\"'\[{=,}#][^=,}#]*?)\s*$", through_value[-1000:])
    if bare and error.msg.startswith(("Invalid value", "Expected newline", "Unclosed inline")):
        value, start = bare[1], len(through_value) - len(bare.string) + bare.start(1)
        yes_or_no = value.lower() in ("true", "false")
        meant = value.lower() if yes_or_no else json.dumps(value, ensure_ascii=False)
        lines[error.lineno - 1] = line[:start] + meant + line[start + len(value) :]
        message = (
            f"write `{meant}` in small letters" if yes_or_no else f"text needs quotes; write `{meant[:60]}` in quotes"
        )
        return BadSyntax(error.lineno, message, "\n".join(lines) if meant != value else None)
    for beginnings, message in _EXPLANATIONS.items():
        if error.msg.startswith(beginnings):
            return BadSyntax(error.lineno, message)
    cause = error.msg[:1].lower() + error.msg[1:200]
    return BadSyntax(error.lineno, f"this is not valid TOML at column {error.colno}: {cause}")
