"""What the report needs from a run besides its figures: the map's error over time, and a portrait."""

from io import BytesIO
from typing import Any

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.study.mission import Mission
from coop_search.study.recorder import Recorder
from coop_search.study.source.recorder import SourceRecorder
from coop_search.study.uav.recorder import UavRecorder

CURVE_POINTS = 51
PATH_POINTS = 2000
FIELD_PIXELS = 120

Portrait = dict[str, Floats]


def run_with_curve(mission: Mission[Any]) -> tuple[Recorder, list[list[float]]]:
    """As in the paper's figures 6 and 9, the map of each moment is held against the whole run's truth."""
    host, recorder = mission.start()
    sampled = set(np.linspace(0, host.graph.last_step, CURVE_POINTS).round().tolist())
    maps = {}
    for step in host.steps():
        if isinstance(recorder, UavRecorder) and step in sampled:
            maps[recorder.time_s] = recorder.density.copy()
    if isinstance(recorder, UavRecorder):
        return recorder, [list(maps), [recorder.map_error(density) for density in maps.values()]]
    return recorder, []


def portrait_of(recorder: Recorder) -> bytes:
    """Paths (vehicle, point, xy), and images with their `extent_m`."""
    poses = np.array(list(recorder.poses().values()))
    kept = np.unique(np.linspace(0, poses.shape[1] - 1, PATH_POINTS).round().astype(int))
    arrays: dict[str, Any] = {"paths_m": poses[:, kept, 1:3]}
    if isinstance(recorder, UavRecorder):
        arrays |= _uav_scene(recorder)
    elif isinstance(recorder, SourceRecorder):
        arrays |= _source_scene(recorder)
    packed = BytesIO()
    np.savez_compressed(packed, **arrays)
    return packed.getvalue()


def unpack_portrait(packed: bytes) -> Portrait:
    with np.load(BytesIO(packed), allow_pickle=False) as arrays:
        return dict(arrays)


def _uav_scene(recorder: UavRecorder) -> dict[str, Any]:
    briefing = recorder.briefing
    maps = {"learned": recorder.learned_map(), "true": recorder.target_score.true_density()}
    images = {name: cells.reshape(briefing.grid.shape).astype(np.float32) for name, cells in maps.items()}
    return images | {
        "inside": briefing.inside.reshape(briefing.grid.shape),
        "extent_m": briefing.grid.extent_m,
        "outline_m": np.vstack([np.vstack([ring, [np.nan, np.nan]]) for ring in briefing.area.rings_m]),
        "radii_m": [uav.sensor.radius_m for uav in briefing.team.values()],
    }


def _source_scene(recorder: SourceRecorder) -> dict[str, Any]:
    west_m, south_m, east_m, north_m = recorder.bounds_m
    axes_m = np.linspace(west_m, east_m, FIELD_PIXELS), np.linspace(south_m, north_m, FIELD_PIXELS)
    return {
        "light": recorder.field.at(np.dstack(np.meshgrid(*axes_m))).astype(np.float32),
        "extent_m": (west_m, east_m, south_m, north_m),
        "sources_m": recorder.field.positions_m,
    }
