"""The forms in which people, editors and chats save one and the same file. Each turns a plain text into bytes."""

import codecs
import re
import unicodedata
import zlib


def _text(change):
    return lambda text: change(text).encode()


def _mixed_line_ends(text):
    """A line's end depends on its first letters, so it is the same after a change of value or a move."""
    ends = ("\n", "\r\n", "\r\r\n")
    return "".join(line + ends[zlib.crc32(line[:3].encode()) % 3] for line in text.splitlines())


def _chat(text):
    return f"Here is your fight, Zoë:\n\n```toml\n{text}```\n\nHave “fun”!\n"


def _curly(text):
    return re.sub(r'(?<!")"([^"\n]+)"(?!")', r"“\1”", text)


FORMS = {
    "plain": _text(str),
    "crlf": _text(lambda text: text.replace("\n", "\r\n")),
    "cr": _text(lambda text: text.replace("\n", "\r")),
    "mixed line ends": _text(_mixed_line_ends),
    "no last line end": _text(str.rstrip),
    "blank lines at the end": _text(lambda text: text + "\n\n\n"),
    "ctrl-z at the end": _text(lambda text: text + "\x1a"),
    "lines of spaces": _text(lambda text: text.replace("\n\n", "\n  \n")),
    "trailing spaces": _text(lambda text: text.replace("\n", " \t\n")),
    "indented": _text(lambda text: re.sub("(?m)^(?=.)", "\t", text)),
    "no blank lines": _text(lambda text: text.replace("\n\n", "\n")),
    "no spaces": _text(lambda text: text.replace(" = ", "=").replace(", ", ",")),
    "no-break spaces": _text(lambda text: text.replace(" = ", "\u00a0=\u00a0")),
    "curly quotes": _text(_curly),
    "single quotes": _text(lambda text: text.replace('"', "'")),
    "capitals": _text(lambda text: re.sub(r"(?m)^\w+ =", lambda key: key[0].upper(), text)),
    "decomposed accents": _text(lambda text: unicodedata.normalize("NFD", text)),
    "other scripts": _text(lambda text: text.replace("Zoë", "Оля 巨人 👩\u200d🔧 \u200b\u2028\u202e ℃")),
    "code fence": _text(lambda text: f"```toml\n{text}```"),
    "chat": _text(_chat),
    "chat of two blocks": _text(lambda text: _chat(text.replace("[[event]]", "```\nAnd then:\n~~~\n[[event]]"))),
    "utf-8 with a mark": lambda text: codecs.BOM_UTF8 + text.encode(),
    "utf-16": lambda text: codecs.BOM_UTF16_LE + text.replace("\n", "\r\n").encode("utf-16-le"),
    "utf-16 big-endian": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "utf-16 with no mark": lambda text: text.encode("utf-16-le"),
    "utf-32": lambda text: codecs.BOM_UTF32_LE + text.encode("utf-32-le"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "windows-1251": lambda text: text.replace("Zoë", "Оля и Ђорђе").encode("cp1251"),
    "shift-jis": lambda text: text.replace("Zoë", "巨人、竜").encode("shift-jis"),
    "mixed encodings": lambda text: text.encode().replace(b"cafe", b"caf\xe9"),
    "utf-8 with stray bytes": lambda text: codecs.BOM_UTF8 + text.encode().replace(b"cafe", b"caf\xe9\x81"),
    "all at once": lambda text: _curly(_chat(text)).replace("\n", "\r\n").encode("cp1252"),
}
