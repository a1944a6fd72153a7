"""The UAV search in RViz."""

import numpy as np
from nav_msgs.msg import OccupancyGrid
from visualization_msgs.msg import Marker

from coop_search.ros.views.markers import RING, arrow, dots, label, lines, marker, placed, shaded_grid, trail
from coop_search.study.palette import vehicle_colour
from coop_search.study.uav.recorder import UavRecorder

ELLIPSE_SIGMAS = 2.45  # holds 95%
HEADING_LINE_S = 3.0


class UavView:
    def __init__(self, recorder: UavRecorder) -> None:
        self._recorder, self._briefing = recorder, recorder.briefing
        self._colours = {name: vehicle_colour(index) for index, name in enumerate(self._briefing.team)}
        west_m, south_m, east_m, north_m = self._briefing.area.bounds_m
        self._unit_m = max(east_m - west_m, north_m - south_m) / 500  # a thin line
        self._title_m = ((west_m + east_m) / 2, north_m + 30 * self._unit_m, 0.0)
        self.markers = {
            "vehicles": self._vehicles,
            "flown_paths": self._flown_paths,
            "planned_paths": self._planned_paths,
            "targets": self._targets,
            "tracks": self._tracks,
            "score": self._score,
        }
        self.grids = {"reward_map": self._reward_map, "heat_map": self._heat_map}

    def scenery(self) -> list[Marker]:
        return [
            lines("roads", self._recorder.roads_m, "#8899aa", 0.7 * self._unit_m, 0.0),
            lines("area", self._briefing.area.rings_m, "#ffd54f", 1.5 * self._unit_m, 0.0),
        ]

    def _vehicles(self) -> list[Marker]:
        markers, unit_m = [], self._unit_m
        for name, state in self._recorder.states.items():
            (x_m, y_m, z_m), colour = state.position_m, self._colours[name]
            footprint = marker(
                f"{name} footprint",
                Marker.CYLINDER,
                colour,
                2 * self._briefing.team[name].sensor.radius_m,
                0.2,
            )
            footprint.scale.z = 0.1 * unit_m
            markers += [
                arrow(name, state.position_m, state.heading_rad, colour, 16 * unit_m),
                placed(footprint, (x_m, y_m, 0.5 * unit_m)),
                label(f"{name} name", name, (x_m, y_m + 12 * unit_m, z_m + 5 * unit_m), colour, 9 * unit_m),
            ]
        return markers

    def _flown_paths(self) -> list[Marker]:
        return [
            trail(
                name,
                poses[:, 1:3],
                self._colours[name],
                self._unit_m,
                self._briefing.team[name].altitude_m,
                0.7,
            )
            for name, poses in self._recorder.poses().items()
        ]

    def _planned_paths(self) -> list[Marker]:
        paths_m = {plan.vehicle: plan.path_m for plan in self._recorder.plans}
        return [
            trail(name, paths_m.get(name, np.empty((0, 2))), "#ff9800", 1.4 * self._unit_m, uav.altitude_m)
            for name, uav in self._briefing.team.items()
        ]

    def _targets(self) -> list[Marker]:
        if (truth := self._recorder.truth) is None:
            return []
        unit_m, unseen_m = self._unit_m, np.delete(truth.positions_m, truth.detected, axis=0)
        return [
            dots("unseen", unseen_m, "#37474f", 2.5 * unit_m, unit_m),
            dots("detected", truth.positions_m[truth.detected], "#ff1744", 2.5 * unit_m, unit_m),
        ]

    def _tracks(self) -> list[Marker]:
        ellipses_m, headings_m = [], []
        for tracks in self._recorder.tracks.values():
            positions_m, velocities_mps = tracks.states[:, :2], tracks.states[:, 2:]
            variances_m2, axes = np.linalg.eigh(tracks.covariances[:, :2, :2])
            shapes_m = ELLIPSE_SIGMAS * axes * np.sqrt(np.abs(variances_m2))[:, None]
            ellipses_m += list(positions_m[:, None] + RING[::2] @ shapes_m.transpose(0, 2, 1))
            headings_m += list(np.stack([positions_m, positions_m + HEADING_LINE_S * velocities_mps], axis=1))
        return [
            lines("uncertainty", ellipses_m, "#00c853", 0.5 * self._unit_m, 3 * self._unit_m),
            lines("velocity", headings_m, "#00c853", 0.5 * self._unit_m, 3 * self._unit_m),
        ]

    def _score(self) -> list[Marker]:
        return [label("score", self._recorder.headline(), self._title_m, "#ffffff", 13 * self._unit_m)]

    def _reward_map(self) -> OccupancyGrid:
        reward = self._recorder.reward.astype(float)
        shades = np.where(self._briefing.inside, 0.6 * reward / (reward.max() or 1.0), np.nan)
        return shaded_grid(self._briefing.grid, shades, -2 * self._unit_m)

    def _heat_map(self) -> OccupancyGrid:
        density = self._recorder.density
        shades = np.sqrt(np.maximum(density, 0) / (density.max() or 1.0))
        shades[shades <= 0.08] = 0
        shades[self._briefing.inside & (self._recorder.in_view_s == 0)] = np.nan
        return shaded_grid(self._briefing.grid, shades, -self._unit_m)
