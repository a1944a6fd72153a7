"""One UAV's missions, one after another."""

import math
from typing import NamedTuple

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.flying.briefing import FlightBriefing
from coop_search.flying.sortie import Sortie
from coop_search.jobs.aerial.planning.autopilot import Autopilot, Track
from coop_search.jobs.aerial.planning.tours import Tour, TourMaker
from coop_search.models.motion.flight import Flight
from coop_search.world.replayed_fleet import Timeline

LEAST_S = 60.0  # on its legs, for a mission to be worth another battery
HEADING = Flight._fields.index("heading_rad")


class Schedule(NamedTuple):
    """Each mission with its start, and what had to be left out of the simulated paths."""

    autopilot: Autopilot
    tours: list[tuple[float, Tour]]
    battery_shares: list[float]  # of each whole path that a battery could have been too short for
    is_out_of_waypoints: bool

    def timeline(self, briefing: FlightBriefing) -> Timeline:
        """It waits at home between its missions, and after the last."""
        autopilot, base = self.autopilot, self.autopilot.uav.base
        resting = autopilot.resting()
        starts = [(start_s, tour.track.states[0]) for start_s, tour in self.tours]
        flights = [(start_s, tour.track) for start_s, tour in self.tours] or [
            (0.0, Track(np.zeros(1), lambda: [resting]))
        ]
        times_s, states, charges = [], [], []
        for (start_s, flown), (next_s, after) in zip(
            flights, [*starts[1:], (briefing.duration_s, resting)], strict=True
        ):
            end_s = start_s + flown.duration_s
            waited = autopilot.wait(flown.states[-1], after, max(next_s - end_s, 0.0))
            drained = 1 - flown.times_s / (base.endurance_s if base else math.inf)
            times_s += [start_s + flown.times_s, end_s + waited.times_s]
            states += [flown.states, waited.states]
            charges += [drained, np.full(len(waited.times_s), drained[-1])]
        known_s, columns = np.concatenate(times_s), np.vstack(states).T
        columns[HEADING] = np.unwrap(columns[HEADING])
        steps_s = np.arange(briefing.last_step + 1) * briefing.step_s
        *fields, charge = (np.interp(steps_s, known_s, each) for each in (*columns, np.concatenate(charges)))
        return Timeline(briefing.step_s, np.column_stack(fields), charge)


def schedule_of(maker: TourMaker, paths_m: list[Floats], briefing: FlightBriefing) -> Schedule:
    """Each mission starts as soon as the battery has been changed after the last."""
    autopilot, base = maker.autopilot, maker.autopilot.uav.base
    usable_s = base.endurance_s * (1 - briefing.failsafe.low_battery) if base else math.inf
    home_by_s = Sortie(briefing, autopilot.uav).home_by_s if base else math.inf
    tours, shares, is_out_of_waypoints, start_s = list[tuple[float, Tour]](), [], False, 0.0
    for path_m in paths_m:
        if not (fitted := maker.fitted(path_m, usable_s, home_by_s - start_s)):
            continue
        if path_m is not paths_m[-1]:
            shares.append(usable_s / fitted.whole.battery_s)
        if (tour := fitted.tour) and (not tours or tour.length_m > LEAST_S * autopilot.uav.motion.speed_mps):
            is_out_of_waypoints |= fitted.whole.has_too_many_waypoints
            tours.append((start_s, tour))
            start_s += (
                tour.track.duration_s
                + autopilot.extra_s(tour.waypoints_m)
                + (base.turnaround_s if base else 0)
            )
    return Schedule(autopilot, tours, shares, is_out_of_waypoints)
