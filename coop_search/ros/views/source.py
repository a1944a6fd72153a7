"""The source search in RViz."""

import numpy as np
from nav_msgs.msg import OccupancyGrid
from visualization_msgs.msg import Marker

from coop_search.core.grid import Grid
from coop_search.ros.views.markers import RING, arrow, dots, label, lines, shaded_grid, trail
from coop_search.study.palette import vehicle_colour
from coop_search.study.source.recorder import SourceRecorder

FIELD_CELLS = 100  # along the longer side


class SourceView:
    def __init__(self, recorder: SourceRecorder) -> None:
        self._recorder = recorder
        self._colours = {name: vehicle_colour(index) for index, name in enumerate(recorder.briefing.robots)}
        self._unit_m = recorder.briefing.side_m / 500  # a thin line
        self.markers = {
            "vehicles": self._vehicles,
            "trails": self._trails,
            "estimates": self._estimates,
            "score": self._score,
        }
        self.grids = {"field": self._field} if recorder.simulated else {}

    def scenery(self) -> list[Marker]:
        markers = [lines("area", [self._recorder.outline_m], "#ffd54f", 1.5 * self._unit_m, 0.0)]
        if self._recorder.simulated:
            sources_m = self._recorder.field.positions_m
            markers.append(dots("target", sources_m[:1], "#ffea00", 14 * self._unit_m, 0.0))
            markers.append(dots("other sources", sources_m[1:], "#eeeeee", 9 * self._unit_m, 0.0))
        return markers

    def _vehicles(self) -> list[Marker]:
        return [
            arrow(
                name,
                (*state.position_m[:2], 3 * self._unit_m),
                state.heading_rad,
                self._colours[name],
                16 * self._unit_m,
            )
            for name, state in self._recorder.states.items()
        ]

    def _trails(self) -> list[Marker]:
        return [
            trail(name, poses[:, 1:3], self._colours[name], 1.5 * self._unit_m, self._unit_m)
            for name, poses in self._recorder.poses().items()
        ]

    def _estimates(self) -> list[Marker]:
        estimates = np.reshape(
            [(each.x_m, each.y_m, each.radius_m) for each in self._recorder.estimates], (-1, 3)
        )
        circles_m = [estimate[:2] + estimate[2] * RING for estimate in estimates]
        return [
            dots("estimates", estimates[:, :2], "#00e676", 7 * self._unit_m, 8 * self._unit_m),
            lines("uncertainty", circles_m, "#00e676", self._unit_m, 2 * self._unit_m),
        ]

    def _score(self) -> list[Marker]:
        recorder, (west_m, _, east_m, north_m) = self._recorder, self._recorder.briefing.bounds_m
        route_m = recorder.figures()["route_length"]
        text = f"{recorder.scenario.strategy}, {recorder.time_s:.0f} s, route {route_m:.3g} m"
        return [
            label(
                "score",
                text,
                ((west_m + east_m) / 2, north_m + 20 * self._unit_m, 0.0),
                "#ffffff",
                14 * self._unit_m,
            )
        ]

    def _field(self) -> OccupancyGrid:
        briefing = self._recorder.briefing
        columns, rows = (max(round(FIELD_CELLS * share), 1) for share in briefing.extent)
        grid = Grid(*briefing.corner_m, briefing.side_m / FIELD_CELLS, rows, columns)
        light = self._recorder.field.at(grid.centres_m())
        return shaded_grid(grid, np.sqrt(light / light.max()), -2 * self._unit_m)
