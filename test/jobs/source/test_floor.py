import math

import numpy as np
import pytest
from random_floors import write_solid

from coop_search.core.errors import InputError
from coop_search.jobs.loading import open_mission


@pytest.fixture
def two_rooms(tmp_path):
    """10 x 6 m from (-5, 0), with a wall along x = 0 that leaves a door north of y = 5."""
    solid = np.zeros((120, 200), bool)
    solid[:100, 100] = True
    return {"area.file": write_solid(tmp_path, solid, origin=[-5, 0, 0])}


def test_the_shortest_length_goes_round_the_wall(two_rooms):
    places = {"team.starts_m": [[-2, 1]], "field.positions_m": [[2, 1]], "duration_s": 1}
    figures = open_mission("illumination", two_rooms | places | {"team.count": 1}).run().figures()
    assert figures["shortest_length"] == pytest.approx(2 * math.hypot(2, 4.25) + 0.25 - 1, abs=0.15)


def test_a_mask_of_another_resolution_keeps_starts_and_sources_out(two_rooms, tmp_path):
    mask = write_solid(tmp_path, np.ones((1, 1), bool), name="mask", origin=[-3, 4, 0], resolution=4)
    mission = open_mission("illumination", two_rooms | {"area.keepout_file": mask, "field.sources": 50})
    assert mission.floor.kept_out[1:-1, 1:-1].sum() == 80 * 40
    assert (mission.sources.positions_m[:, 0] > 0).all()  # the larger room, now that the door is shut
    assert mission.floor.is_free([-1, 5])


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"team.starts_m": [[0.1, 1]]}, r"within 0.25 m of a wall.*try \[0.32"),
        ({"team.starts_m": [[2, 1], [-2, 1]], "team.radius_m": 0.6}, "walled off from the first start"),
        ({"team.radius_m": 3}, "has no place 3.05 m clear"),
        ({"team.radius_m": 0.3, "team.separation_m": 0.4}, "lets robots 0.6 m wide touch"),
        ({"area.size_m": 4}, "keep one"),
        (
            {"field.positions_m": [[0.01, 1]], "stop.radius_m": 0.2, "team.count": 1},
            "no nearer to the target",
        ),
    ],
)
def test_what_cannot_be_searched_is_refused(two_rooms, settings, message):
    with pytest.raises(InputError, match=message):
        open_mission("illumination", two_rooms | settings)


@pytest.mark.parametrize(("name", "size_m"), [("depot", (30.2, 15.35)), ("tb3_sandbox", (5.5, 5.1))])
def test_the_area_is_the_mapped_part_of_nav2s_maps(shared_data, name, size_m):
    floor = open_mission("illumination", {"area.file": shared_data / "rooms" / f"{name}.yaml"}).floor
    assert floor.size_m == pytest.approx(size_m, abs=0.2)
