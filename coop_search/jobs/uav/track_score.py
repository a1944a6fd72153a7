"""How well the team's tracks follow the true targets."""

import math
from collections.abc import Sequence
from itertools import count

import numpy as np
import shapely

from coop_search.core.arrays import Bools, Floats
from coop_search.jobs.uav.matching import MATCH_RADIUS_M
from coop_search.models.sensors.sensor import Sensor
from coop_search.models.sensors.view import View
from coop_search.targets.messages import TargetTruth
from coop_search.targets.tracking.assignment import pair_up
from coop_search.targets.tracking.team import TeamTracks

Looks = Sequence[tuple[Sensor, View]]


class TrackScore:
    """GOSPA (Rahmathullah and others, 2017), and switches of id under CLEAR matching (Bernardin, 2008)."""

    def __init__(self, step_s: float) -> None:
        self._step_s = step_s
        self._steps = self._switches = self._unbroken_steps = 0
        self._gospa_sum_m = 0.0
        self._track_of: dict[int, int] = {}  # by target, in the last step

    def note(self, truth: TargetTruth, tracks: TeamTracks, looks: Looks) -> None:
        self._steps += 1
        in_view = _in_view(np.concatenate([truth.positions_m, tracks.positions_m]), looks)
        targets, shown = in_view[: len(truth.ids)], in_view[len(truth.ids) :]
        self._gospa_sum_m += gospa_m(
            truth.positions_m.compress(targets, 0), tracks.positions_m.compress(shown, 0)
        )
        self._match(truth, tracks)

    def figures(self) -> dict[str, float]:
        minutes = self._unbroken_steps * self._step_s / 60
        return {
            "gospa_m": self._gospa_sum_m / max(self._steps, 1),
            "switches_per_minute": self._switches / minutes if minutes else 0.0,
        }

    def _match(self, truth: TargetTruth, tracks: TeamTracks) -> None:
        """A target keeps its track while they are near. The rest are paired afresh."""
        target_rows, track_rows = (dict(zip(each.ids.tolist(), count())) for each in (truth, tracks))
        (xs_m, ys_m), tracks_m = truth.positions_m.T.tolist(), tracks.positions_m.tolist()
        earlier, self._track_of = self._track_of, {}
        for target, track in earlier.items():
            if (row := target_rows.get(target)) is None or track not in track_rows:
                continue
            if math.dist((xs_m[row], ys_m[row]), tracks_m[track_rows[track]]) <= MATCH_RADIUS_M:
                self._track_of[target] = track
                del target_rows[target], track_rows[track]
        self._unbroken_steps += len(self._track_of)
        if track_rows and target_rows:
            free, rows = list(target_rows), np.fromiter(target_rows.values(), int)
            unmatched_m = tracks.positions_m[list(track_rows.values())]
            partners = pair_up(unmatched_m, truth.positions_m.take(rows, axis=0), MATCH_RADIUS_M).tolist()
            paired = {free[row]: track for track, row in zip(track_rows, partners, strict=True) if row >= 0}
            switches = len(paired.keys() & earlier.keys())
            self._switches, self._unbroken_steps = self._switches + switches, self._unbroken_steps + switches
            self._track_of |= paired


def gospa_m(targets_m: Floats, tracks_m: Floats) -> float:
    """With p = 2 and alpha = 2, cut off at the match radius."""
    partners = pair_up(tracks_m, targets_m, MATCH_RADIUS_M)
    (paired,) = (partners >= 0).nonzero()
    errors_m = tracks_m.take(paired, axis=0) - targets_m.take(partners[paired], axis=0)
    unpaired = len(targets_m) + len(tracks_m) - 2 * len(errors_m)
    return math.sqrt(np.vdot(errors_m, errors_m) + unpaired * MATCH_RADIUS_M**2 / 2)


def _in_view(points_m: Floats, looks: Looks) -> Bools:
    seen, (x_m, y_m) = np.zeros(len(points_m), bool), points_m.T
    for sensor, view in looks:
        if sensor.fills_footprint:
            disc = sensor.footprint(view)
            seen |= (x_m - disc.x_m) ** 2 + (y_m - disc.y_m) ** 2 <= disc.radius_m**2
        elif len(outline_m := sensor.outline_m(view)) > 3:
            seen |= shapely.contains_xy(shapely.polygons(outline_m), x_m, y_m)
    return seen
