"""The worked examples in tests/rules/cases."""

import tomllib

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
    result = affray("run", write(case["encounter"]), "--dice", "typed", "--script", "-", "--json", stdin=case["script"])
    # A case with both may be either understood or refused.
    if "refused" in case and (result.status or "expect" not in case):
        assert (result.status, result.out) == (1, "")
        assert f"line {case['refused']}:" in result.err
        return
    state = result.json
    state["combatants"] = {one["name"]: one for one in state["combatants"]}
    expected = {"question": None, **case["expect"]}
    assert part(state, expected) == expected
