import numpy as np
import pytest
from searches import small_search

from coop_search.core.orders import StandingOrders
from coop_search.models.sensors.view import View
from coop_search.rescue.belief import Belief
from coop_search.rescue.look_log import LookWriter
from coop_search.rescue.messages import SearchCop

pytestmark = pytest.mark.xdist_group("find")
DISC = {"sensor.kind": "disc", "sensor.radius_m": 33.1, "sensor.detection_probability": 0.6}
EVEN = {"subject.last_seen_m": None}


def lane(start_s, step_s=1.0, north_m=0.0):
    """1 km eastward at 10 m/s."""
    return [
        (start_s + t, View(10 * t - 500, north_m, 60.0, 0.0)) for t in np.arange(0, 100.001, step_s).tolist()
    ]


def patches_of(looks, vehicle="uav_0"):
    log = LookWriter(vehicle)
    return [log.add(*look) for look in looks]


def belief_after(briefing, *batches):
    belief = Belief(briefing, cop := SearchCop(), StandingOrders())
    for patches in batches:
        cop.merge_patches(patches)
        belief.catch_up(0.0)
    return belief


@pytest.fixture(scope="module")
def briefing():
    return small_search(DISC, EVEN).briefing


@pytest.mark.parametrize("north_m", [0.0, 2.5, 5.5, 8.0])
def test_a_lane_finds_what_its_swath_holds_wherever_it_lies_on_the_grid(briefing, north_m):
    swept_m2 = 1000 * 66.2 + np.pi * 33.1**2
    belief = belief_after(briefing, patches_of(lane(0, 0.25, north_m)))
    assert belief.success == pytest.approx(0.6 * swept_m2 / 1200**2, rel=0.02)
    assert belief.success + belief.unfound.sum() == pytest.approx(1)
    assert belief.remaining().sum() == pytest.approx(1)


def test_more_pictures_of_one_pass_find_no_more_and_nor_does_hovering(briefing):
    hover = [(float(t), View(0.0, 0.0, 60.0, 0.0)) for t in range(600)]
    for looks in (lane(0, 2.0), lane(0, 0.1), hover):
        assert belief_after(briefing, patches_of(looks)).pod.max() == pytest.approx(0.6)


@pytest.mark.parametrize(("later_s", "pod"), [(2.0, 0.6), (60.0, 1 - 0.4**2)])
def test_a_teammates_pass_counts_only_if_it_is_not_at_the_same_moment(briefing, later_s, pod):
    belief = belief_after(briefing, patches_of(lane(0)) + patches_of(lane(later_s), "uav_1"))
    assert belief.pod.max() == pytest.approx(pod)


def test_cover_lowers_the_chance_of_a_pass_to_that_from_straight_above():
    briefing = small_search(EVEN, {"terrain.cover": 0.5, "sensor.detection_probability": 0.8}).briefing
    assert belief_after(briefing, patches_of(lane(0))).pod.max() == pytest.approx(0.4, rel=0.01)


@pytest.mark.parametrize("seed", range(5))
def test_losses_repeats_and_any_order_of_arrival_give_nearly_the_same_belief(briefing, seed):
    random = np.random.default_rng(seed)
    sent = patches_of(lane(0) + lane(150, north_m=30)) + patches_of(lane(40, north_m=-20), "uav_1")
    latest = {patch[:2]: patch for patch in sent}.values()
    heard = [sent[index] for index in random.integers(len(sent), size=60)] + list(latest)
    shuffled = [[heard[index]] for index in random.permutation(len(heard))]
    merged, whole = belief_after(briefing, *shuffled), belief_after(briefing, sent)
    # A pass counts twice in the cells where another's late look falls between two of its patches.
    assert merged.success == pytest.approx(whole.success, rel=0.01)
    assert np.mean(~np.isclose(merged.pod, whole.pod)[whole.pod > 0]) < 0.1


def test_looks_after_a_gap_wait_for_it(briefing):
    later = [patch for patch in patches_of(lane(0)) if patch.tile > 0]
    assert belief_after(briefing, later).success == 0


def test_a_walker_flows_back_into_searched_ground():
    briefing = small_search(DISC, EVEN, {"subject.speed_mps": 0.5}).briefing
    belief = belief_after(briefing, patches_of(lane(-100)))
    middle = briefing.grid.rows // 2, briefing.grid.columns // 2
    cleared = belief.unfound[middle] * briefing.grid.size
    belief.catch_up(1200.0)
    assert cleared == pytest.approx(0.4, abs=0.03)
    assert 0.8 < belief.unfound[middle] * briefing.grid.size < 1
