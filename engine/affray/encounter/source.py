"""From a file's bytes to TOML tables, mending what editors and chat programs do to text. Line numbers are kept."""

import codecs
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


class BadSyntax(Exception):
    def __init__(self, line: int | None, message: str) -> None:
        super().__init__(message)
        self.line = line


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


def mend(text: str) -> str:
    def mended(match: re.Match[str]) -> str:
        kind = match.lastgroup or "sound"
        if kind == "sound":
            return match[0]
        if kind in ("fence", "space"):
            return " "
        quotes = '"""' if kind == "long" else '"'
        return f"{quotes}{match[kind]}{quotes}"

    return _MENDABLE.sub(mended, text)


def parse(text: str) -> dict[str, Any]:
    if "\0" in text:
        raise BadSyntax(None, "this is not a text file; save the encounter as plain text")
    if not text.strip():
        raise BadSyntax(None, "the file is empty; an encounter needs at least a [[combatant]] with a `name`")
    try:
        return tomli.loads(text)
    except tomli.TOMLDecodeError as error:
        raise BadSyntax(error.lineno, _explain(error, text.split("\n")[error.lineno - 1])) from None
    except RecursionError:
        raise BadSyntax(None, "tables or lists are nested too deeply; an encounter needs only a few levels") from None
    except ValueError:
        raise BadSyntax(None, "a number has too many digits; shorten it") from None


def _explain(error: tomli.TOMLDecodeError, line: str) -> str:
    if re.match(r"\s*\[\s*combatants?\s*\]", line, re.IGNORECASE):
        return "each combatant starts with double brackets; write `[[combatant]]`"
    if error.msg.startswith(("Cannot overwrite", "Duplicate")):
        return "this key is given twice; keep one, or start another combatant with `[[combatant]]`"
    bare = re.search(r"=\s*([^\s\"'\[{=,}#][^=,}#]*)$", line[: error.colno - 1] + _word_at(line, error.colno - 1))
    if bare and error.msg.startswith(("Invalid value", "Expected newline", "Unclosed inline")):
        return f'text needs quotes; write `"{bare[1].strip()[:60]}"` in quotes'
    if error.msg.startswith("Expected '='"):
        return "a line is `key = value`, or a comment that starts with #"
    if error.msg.startswith(("Illegal character '\\n'", "Unterminated string")):
        return "a quote is never closed; add the closing quote"
    if error.msg.startswith("Unescaped '\\'"):
        return "a backslash in double quotes must be doubled; write \\\\, or use single quotes"
    return f"this is not valid TOML at column {error.colno}: {error.msg[:1].lower()}{error.msg[1:200]}"


def _word_at(line: str, column: int) -> str:
    return re.split("[,}#]", line[column:], maxsplit=1)[0]
