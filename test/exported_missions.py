"""Exported missions as a ground station reads them, in metres, with none of the product's own code."""

import json
from typing import NamedTuple

import numpy as np
import pyproj
import shapely
from pymavlink import mavwp


class Exported(NamedTuple):
    vehicle: str
    items: list  # pymavlink's, with home first
    home_m: np.ndarray  # x, y and z
    points_m: np.ndarray  # of the items that are flown to, without the landing
    fence: list  # whether each polygon is to be stayed in, and the polygon

    @property
    def allowed(self):
        outline, *zones = (polygon for _, polygon in self.fence)
        return outline.difference(shapely.union_all(zones))

    def along_m(self, gap_m):
        """Points on the straight legs."""
        lengths_m = np.concatenate([[0], np.cumsum(np.hypot(*np.diff(self.points_m[:, :2], axis=0).T))])
        wanted_m = np.arange(0, lengths_m[-1], gap_m)
        return np.column_stack([np.interp(wanted_m, lengths_m, axis) for axis in self.points_m.T])


def read_missions(folder, latitude, longitude):
    project = pyproj.Proj(proj="tmerc", lat_0=latitude, lon_0=longitude, datum="WGS84")
    missions = {}
    for path in sorted((folder / "missions").glob("*.waypoints")):
        loader = mavwp.MAVWPLoader()
        loader.load(str(path))
        home, *others = loader.wpoints
        flown = [item for item in others if item.frame == 3 and item.command != 21]
        polygons = json.loads(path.with_suffix(".plan").read_bytes())["geoFence"]["polygons"]
        missions[path.stem] = Exported(
            path.stem.partition("-")[0],
            loader.wpoints,
            np.array([*project(home.y, home.x), home.z]),
            np.array([(*project(item.y, item.x), home.z + item.z) for item in flown]),
            [
                (each["inclusion"], shapely.Polygon([project(*corner[::-1]) for corner in each["polygon"]]))
                for each in polygons
            ],
        )
    return missions
