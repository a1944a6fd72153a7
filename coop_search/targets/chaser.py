"""A simple rival that follows targets: each UAV flies at the best group of tracks that no teammate has."""

import numpy as np
from scipy.spatial import KDTree, distance

from coop_search.core.arrays import Floats
from coop_search.targets.situation import Situation


def chaser(now: Situation, lead_s: float = 6.0, group_radii: float = 0.8, track_radii: float = 1.0) -> Floats:
    """One more track is worth a flight of `track_radii`. With none in view, it flies to unseen ground."""
    uav, ahead_m = now.uav, now.tracks.positions_m + lead_s * now.tracks.velocities_mps
    for mate in now.teammates:
        ahead_m = ahead_m[np.hypot(*(ahead_m - mate.waypoint_m).T) > mate.sensor_radius_m]
    if len(ahead_m):
        radius_m = uav.sensor_radius_m
        sizes = KDTree(ahead_m).query_ball_point(ahead_m, group_radii * radius_m, return_length=True)
        return ahead_m[(sizes - np.hypot(*(ahead_m - uav.position_m).T) / radius_m / track_radii).argmax()]
    heading_rad, speed_mps = uav.flight.heading_rad, now.briefing.team[uav.name].motion.speed_mps
    front_m = uav.position_m + uav.sensor_radius_m * np.array([np.cos(heading_rad), np.sin(heading_rad)])
    ways_s = distance.cdist([front_m], now.cells_m)[0] / speed_mps
    return now.cells_m[(np.minimum(now.unseen_s(), 600) - 3 * ways_s).argmax()]
