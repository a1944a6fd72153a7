"""Where the subject may still be, given that no look has found them."""

import math
from collections import deque

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.compiled import compiled
from coop_search.core.orders import MARKS, Kind, Order, StandingOrders
from coop_search.models.sensors.glimpse import Glimpses, never_seen, note_look
from coop_search.models.sensors.view import View
from coop_search.models.subject.subject import LEG_S
from coop_search.rescue.briefing import FindBriefing
from coop_search.rescue.look_log import Look, LookReader
from coop_search.rescue.messages import SearchCop


class Belief:
    """Each look takes from a cell the share of its probability that the look would have found.

    What it takes is added to `success`. So `unfound` and `success` make 1 with what is off the grid.
    An operator's marks move probability about, and leave `success` as it is.
    """

    def __init__(self, briefing: FindBriefing, cop: SearchCop, orders: StandingOrders) -> None:
        self._orders, self._marked = orders, set[object]()
        self._briefing, grid = briefing, briefing.grid
        self.unfound = briefing.subject.chances.reshape(grid.shape).copy()
        self.pod = np.zeros(grid.shape)  # the probability of detection of someone who had stayed there
        self.success = 0.0
        self._reader, self._unread = LookReader(cop), deque[Look]()
        self._glimpses = never_seen(grid.size)
        self._next_leg_s = LEG_S / 2 if briefing.subject.speed_mps else math.inf

    def catch_up(self, now_s: float, most_looks: float = math.inf) -> bool:
        """Take in the COP's new looks, or some of them. True if none is left."""
        self._unread += self._reader.unread()
        marks = deque(each for each in self._orders.of(*MARKS) if each.key not in self._marked)
        for _ in range(int(min(len(self._unread), most_looks))):
            stamp_s, vehicle, view = self._unread.popleft()
            self._advance(stamp_s, marks)
            if vehicle in self._briefing.team:
                self._look(stamp_s, vehicle, view)
        if not self._unread:
            self._advance(now_s, marks)
        return not self._unread

    def remaining(self) -> Floats:
        """The probability of each cell, if the subject has not been found."""
        return self.unfound / max(1 - self.success, self.unfound.sum(), 1e-300)

    def _look(self, stamp_s: float, vehicle: str, view: View) -> None:
        sensor = self._briefing.sensors[vehicle]
        rows, columns = self._briefing.grid.around(*sensor.footprint(view))
        samples_m = self._briefing.samples_m[rows, columns]
        chances = sensor.chances_at(view, np.ascontiguousarray(samples_m.reshape(-1, 2)))
        self.success += _take(
            self.unfound,
            self.pod,
            self._glimpses,
            (rows.start, columns.start),
            chances.reshape(samples_m.shape[:2]),
            (stamp_s, view.x_m, view.y_m),
        )

    def _advance(self, time_s: float, marks: deque[Order]) -> None:
        while marks and marks[0].at_s <= time_s:
            self._walk_until(marks[0].at_s)
            self._mark(marks.popleft())
        self._walk_until(time_s)

    def _mark(self, mark: Order) -> None:
        """A likely mark moves that share of all that is left into its circle.

        A cleared mark is a search of its circle that would have found the subject with that probability.
        """
        self._marked.add(mark.key)
        grid, left = self._briefing.grid, max(1 - self.success, self.unfound.sum())
        away_m = np.hypot(*(grid.centres_m() - mark.place_m).T).reshape(grid.shape)
        circle = away_m <= max(mark.radius_m, away_m.min())
        if mark.kind == Kind.LIKELY:
            self.unfound *= 1 - mark.probability
            self.unfound[circle] += mark.probability * left / circle.sum()
        elif left > 0:
            ruled_out = mark.probability * self.unfound[circle].sum()
            self.unfound[circle] *= 1 - mark.probability
            self.unfound *= left / (left - ruled_out)

    def _walk_until(self, time_s: float) -> None:
        while self._next_leg_s <= time_s:
            self.unfound = self._briefing.subject.spread(self.unfound.ravel()).reshape(self.unfound.shape)
            self._next_leg_s += LEG_S


@compiled
def _take(
    unfound: Floats,
    pod: Floats,
    glimpses: Glimpses,
    corner: tuple[int, int],
    chances: Floats,
    look: tuple[float, float, float],
) -> float:
    """`chances` are those of a rectangle of cells from this row and column. `look` is its time, x and y."""
    taken = 0.0
    for (north, east), chance in np.ndenumerate(chances):
        if chance > 0:
            row, column = corner[0] + north, corner[1] + east
            share = note_look(glimpses, row * pod.shape[1] + column, *look, chance)[1]
            taken += share * unfound[row, column]
            unfound[row, column] *= 1 - share
            pod[row, column] += share * (1 - pod[row, column])
    return taken
