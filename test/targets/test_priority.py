import numpy as np
import pytest

from coop_search.core.orders import Kind, Order
from coop_search.jobs.loading import open_mission
from coop_search.targets.priority import PriorityMap


@pytest.fixture(scope="module")
def briefing():
    return open_mission("sparse", {"area.size_m": 2000}).briefing


def mark(number, kind, x_m=0.0, y_m=0.0):
    return Order(float(number), number, kind, "", x_m, y_m, radius_m=300.0, probability=0.5)


def test_a_cleared_mark_ends_only_the_earlier_likely_marks_in_it(briefing):
    def highest(*marks):
        return PriorityMap(briefing).under(marks).max()

    assert highest(mark(0, Kind.LIKELY), mark(1, Kind.CLEARED, 290)) == 1
    assert highest(mark(0, Kind.LIKELY), mark(1, Kind.CLEARED, 310)) > 10
    assert highest(mark(0, Kind.CLEARED), mark(1, Kind.LIKELY)) > 10


@pytest.mark.parametrize("shuffled", [False, True])
def test_marks_that_come_one_by_one_give_the_same_map_as_all_at_once(briefing, shuffled):
    random, priority, heard, maps = np.random.default_rng(0), PriorityMap(briefing), [], []
    kinds = random.choice([Kind.LIKELY, Kind.CLEARED], 40)
    marks = [mark(number, kind, *random.uniform(-1000, 1000, 2)) for number, kind in enumerate(kinds)]
    for number in random.permutation(40) if shuffled else range(40):
        heard = sorted([*heard, marks[number]], key=lambda each: each.key)
        maps.append((priority.under(heard), PriorityMap(briefing).under(heard)))
    assert all(np.array_equal(*pair) for pair in maps)
