"""The limit on a scan's detections. A UAV drops a larger scan in flight, so no simulation may make one."""

import numpy as np
import scipy

from coop_search.core.arrays import Floats
from coop_search.core.errors import InputError
from coop_search.models.messages import MAX_DETECTIONS
from coop_search.models.sensors.sensor import Sensor

PLACES_TRIED = 200


def check_scan(detections: int) -> None:
    if detections > MAX_DETECTIONS:
        raise InputError(
            f"one scan can hold {detections:,} detections, and the limit is {MAX_DETECTIONS:,}; "
            "lower sensor.radius_m, or use fewer targets (world.camps.targets, or thinner traffic)"
        )


def check_crowding(targets_m: Floats, sensor: Sensor) -> None:
    """Refuse targets so crowded that a scan from above some of them would pass the limit."""
    if len(targets_m) + sensor.settings.false_alarms > MAX_DETECTIONS:
        places_m = targets_m[:: len(targets_m) // PLACES_TRIED]
        tree = scipy.spatial.KDTree(targets_m)
        in_view = tree.query_ball_point(places_m, sensor.radius_m, return_length=True)
        check_scan(
            round(np.max(in_view) * sensor.settings.detection_probability + sensor.settings.false_alarms)
        )
