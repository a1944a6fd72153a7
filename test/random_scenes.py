"""Made-up scenes that are hard to draw."""

import numpy as np

from coop_search.core.scene import (
    Chart,
    Label,
    Labels,
    Notice,
    Panel,
    Paths,
    Points,
    Raster,
    Scene,
    Vehicles,
    VehicleState,
)

SIZES_M = [(4, 4), (24, 16), (12_000, 300), (300, 12_000), (70_000, 70_000), (0.5, 0.9), (5000, 2400)]


def random_scene(seed):
    """Its vehicles and sources crowd each other, on an edge or in a corner as often as not."""
    random = np.random.default_rng(seed)
    size_m, corner_m = np.array(SIZES_M[seed % len(SIZES_M)]), random.choice([0, -37.5, 4_200_000], 2)
    bounds_m = (*corner_m.tolist(), *(corner_m + size_m).tolist())

    def crowd(count):
        shares = random.normal(random.choice([0, 0.5, 1], 2), random.choice([0, 0.03, 0.4]), (count, 2))
        return corner_m + size_m * shares.clip(0, 1)

    poses = [(0, *place_m, random.uniform(-3, 3)) for place_m in crowd(random.choice([1, 4, 16]))]
    paths = {f"uav_{index}": np.array([pose]) for index, pose in enumerate(poses)}
    sources_m, values = crowd(3), 10 ** random.uniform(-7, 7) * random.random((9, 9))
    layers = (
        Raster(
            "map", lambda: values, bounds_m, colour="#ffcc00", quantity="A long quantity " * (seed % 4 + 1)
        ),
        Points("sources", lambda: sources_m, radius_px=7, hollow=True),
        Labels("strengths", lambda: [Label(*each, f"{n}.25 lx at 1 m") for n, each in enumerate(sources_m)]),
        Paths("paths"),
        Vehicles("vehicles"),
    )
    panel = Panel("The flights, and all the sources", tuple(layer.name for layer in layers))
    return Scene(
        str(random.choice(["short", "a long title " * 40, "W" * 300, "two\nlines $x$"])),
        bounds_m,
        layers,
        paths.copy,
        status=lambda: "550 s: seen 16.3%, tracked 18.0%, found 65.3%, covered 86.4%, map error 0.095",
        team=lambda: {"uav_0": VehicleState("searching", 0.5, 12.0, "silent" * (seed % 2))},
        notices=lambda: [Notice("an order was refused " * (seed % 9), is_warning=True)],
        panels=(panel, panel._replace(title="Again"))[: seed % 2 + 1],
        charts=(Chart("Chance of success", lambda: np.array([(0, 0), (seed * 700.0, 0.6)])),)
        * (seed % 3 == 0),
    )
