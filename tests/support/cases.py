"""The worked examples in tests/rules/cases."""

import tomllib
from pathlib import Path

from tests.support.fights import ROOT, affray, part, write

BOOKS = [
    tomllib.loads(path.read_text(encoding="utf-8")) for path in sorted((ROOT / "tests/rules/cases").glob("*.toml"))
]
CASES = [
    {"encounter": book.get("encounter"), "files": book.get("files", {}), **case}
    for book in BOOKS
    for case in book["case"]
]


def play_case(case):
    for name, text in case["files"].items():
        write(text, name)
    Path("case.jsonl").unlink(missing_ok=True)
    flags = ("--dice", "typed", "--script", "-", "--json", *(("--save", "case.jsonl") if "as" in case else ()))
    result = affray("run", write(case["encounter"]), *flags, stdin=case["script"])
    # A case with both may be either understood or refused.
    if "refused" in case and (result.status or "expect" not in case):
        assert (result.status, result.out) == (1, "")
        assert f"line {case['refused']}:" in result.err
        return
    if "as" in case:
        result = affray("show", "case.jsonl", "--json", "--as", case["as"])
        assert not [word for word in case.get("absent", ()) if word in result.out]
    state = result.json
    state["combatants"] = {one["name"]: one for one in state["combatants"]}
    expected = {"question": None, **case["expect"]}
    assert part(state, expected) == expected
