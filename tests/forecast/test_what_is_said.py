"""A forecast says what it left out, and only what bears on the fight."""

from tests.support.fights import affray, write
from tests.support.tactics import BOW, FIELD, GATE, ORCS, fight_of, one


def forecast(*tables, ground=FIELD):
    path = write(fight_of(*tables, ground=ground))
    return affray("simulate", path, "--fights", 30, "--seed", 1, "--jobs", 1, "--json").json


def test_a_forecast_finds_a_hidden_foe_who_would_never_come_out():
    result = forecast(
        one("Ann", 'at = "a1"'), one("Lurker", 'at = "p8"', "hidden = true", 'temperament = "holds post"')
    )
    assert result["draws"] == 0 and "are found once nothing else can happen" in result["tactics"]


def test_a_forecast_names_flight_only_if_nobody_had_a_use_for_it():
    pair = one("Ann", 'at = "a1"', "flies = true"), one("Orc", 'at = "e1"')
    assert forecast(*pair)["unused"] == ["Ann's flight"]
    assert forecast(*pair, ground=["..__."])["unused"] == []


def test_a_forecast_speaks_of_shots_and_narrow_places_only_if_there_are_any():
    plain = forecast(one("Ann", 'at = "a1"'), ORCS)["tactics"]
    at_a_gate = forecast(one("Ann", 'at = "a1"', BOW), ORCS, ground=GATE)["tactics"]
    for words in ("Those who shoot", "narrow place"):
        assert words in at_a_gate and words not in plain


def test_half_of_the_fights_are_not_said_to_be_over_when_most_are_draws():
    pebble = 'special = { name = "Pebble", range = 9, resist = "dex dc 6", do = "damage target 20", uses = 1 }'
    result = forecast(one("Ann", 'at = "a1"', pebble), one("Orc", 'at = "e1"'), ground=["..__."])
    assert 15 < result["draws"] < 30 and "Half are over" not in result["verdict"]


def test_a_verdict_mentions_draws_that_are_too_few_to_be_called_a_stalemate():
    arrow = 'special = { name = "Arrow", range = 9, uses = 1, resist = "dex dc 15", do = "damage target 50" }'
    result = forecast(one("Ann", 'at = "a1"', arrow), one("Orc", 'at = "e1"'), ground=["..__."])
    assert 2 < result["draws"] < 15
    assert f"Neither side can finish the other in {round(result['draws'] / 0.3)}% of fights" in result["verdict"]
    assert "Neither side" not in forecast(one("Ann", 'at = "a1"'), ORCS)["verdict"]
