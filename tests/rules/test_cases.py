"""Worked examples of the rulings, played through the command with typed dice."""

import pytest

from tests.support.cases import CASES, play_case


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_a_worked_example_comes_out_as_written(case):
    play_case(case)
