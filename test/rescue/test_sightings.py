import numpy as np
import pytest
from searches import small_search

from coop_search.models.sensors.view import View
from coop_search.rescue.messages import Sighting
from coop_search.rescue.sightings import MOST_KEPT, Sightings

pytestmark = pytest.mark.xdist_group("find")
PLACE_M = (100.0, 5.0)


@pytest.fixture
def sightings():
    settings = {"sensor.detection_probability": 0.7, "sensor.false_alarms": 0.001}
    return Sightings(small_search(settings).briefing, "uav_0")


def fly_over(sightings, start_s, detected_in):
    """Five pictures hold the place, and then it is out of view for ten seconds."""
    for picture in range(15):
        positions_m = np.array([PLACE_M] * (picture in detected_in)).reshape(-1, 2)
        view = View(80.0 + 10 * picture, 0.0, 60.0, 0.0)
        sightings.absorb(
            start_s + picture, view, positions_m, np.tile(4 * np.eye(2), (len(positions_m), 1, 1))
        )


def test_detections_in_every_picture_of_one_pass_are_one_sighting_and_no_find(sightings):
    fly_over(sightings, 0, range(5))
    (sighting,) = sightings.report()
    assert (sighting.confirmed, sighting.probability, sighting.place_m) == (False, 0.5, PLACE_M)


def test_a_detection_in_a_later_pass_makes_one_find(sightings):
    fly_over(sightings, 0, range(5))
    for start_s in (30, 60, 90):
        fly_over(sightings, start_s, ())
    fly_over(sightings, 120, [0, 1])
    assert [(each.confirmed, each.place_m) for each in sightings.report()] == [(True, PLACE_M)]


def test_a_strong_sighting_is_dismissed_only_when_a_person_would_hardly_have_been_missed(sightings):
    fly_over(sightings, 0, range(5))
    passes = 0
    while sightings.report():
        passes += 1
        fly_over(sightings, 30 * passes, ())
    assert 0.3**passes < 0.005 < 0.3 ** (passes - 1)


def test_a_detection_that_the_next_pictures_do_not_repeat_draws_no_second_look(sightings):
    fly_over(sightings, 0, [0])
    assert not sightings.candidates


def test_adopting_more_sightings_than_the_limit_does_not_lift_it(sightings):
    for number in range(MOST_KEPT + 1):
        sightings.adopt(Sighting(f"uav_1 {number}", 0.0, 500.0, float(number), 5.0, 0.5, False))
    positions_m = np.column_stack([np.arange(-20.0, 30.0, 10.0), np.zeros(5)])
    sightings.absorb(1.0, View(0.0, 0.0, 60.0, 0.0), positions_m, np.tile(np.eye(2), (5, 1, 1)))
    assert len(sightings.candidates) == MOST_KEPT + 1
