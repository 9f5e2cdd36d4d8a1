import pytest
from rota import on_call, rota

TEAM = ["north", "south", "west"]


@pytest.mark.parametrize(("day", "person"), [(100, "north"), (107, "south"), (121, "north")])
def test_turns_go_round(day, person):
    assert on_call(TEAM, day, first_day=100) == person


def test_rota_reaches_back_before_its_first_day():
    assert rota(TEAM, [98, 100, 102], 100, days_per_turn=2) == {"west": [98], "north": [100], "south": [102]}
