import numpy as np
import pytest

from coop_search.core.legend import is_empty, legend_entries, scale_bar
from coop_search.core.palette import VEHICLE_COLOURS
from coop_search.core.scene import NO_POINTS, Labels, Lines, Paths, Points, Raster, Scene, Vehicles

BOX_M = (0, 0, 10, 10)


@pytest.mark.parametrize(
    ("width_m", "bar"),
    [
        (1, (0.2, "0.2 m")),
        (10, (2, "2 m")),
        (3999, (500, "500 m")),
        (4000, (1e3, "1 km")),
        (7e4, (1e4, "10 km")),
    ],
)
def test_a_scale_bar_has_a_round_length(width_m, bar):
    assert scale_bar(width_m) == bar


def test_a_legend_has_the_vehicles_and_then_the_layers_from_the_top():
    layers = (
        Raster("heat", lambda: np.ones((2, 2)), BOX_M, quantity="Heat"),
        Lines("zones", lambda: [NO_POINTS], filled=True),
        Paths("paths"),
        Points("finds", lambda: np.ones((1, 2))),
        Labels("names", list),
        Vehicles("vehicles"),
    )
    entries = legend_entries(Scene("", BOX_M, layers, lambda: dict.fromkeys("ab", NO_POINTS)), layers)
    assert [entry[:2] for entry in entries] == [
        ("a", "vehicle"),
        ("b", "vehicle"),
        ("finds", "point"),
        ("zones", "patch"),
        ("heat", "ramp"),
    ]
    assert entries[1].colour == VEHICLE_COLOURS[1]
    assert [layer.name for layer in layers if is_empty(layer)] == ["zones", "names"]
