"""What the reward model and the planner agree on: scales that follow from the briefing, and the windows.

`Rewards.windows` holds a *near* window for each UAV, in the team's order. It is cut from the grid, and has the
expected targets in each cell at the end of each leg of the manoeuvre. The *wide* windows follow. They are cut
from a coarser grid of blocks, with two layers: the mean targets in a block, and the target-seconds that a
first look at it is worth.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.briefing import Briefing
from coop_search.core.flight import Flight, turn_radius_m
from coop_search.core.grid import Grid
from coop_search.core.uav_messages import RewardWindow, VehicleFlight

WATCH, EXPLORE = 0, 1  # layers of a wide window
LEGS = 5
WIDE_REACH_BLOCKS = 28  # a row of a wide window fits the bits of one word
BLOCKS_PER_PLAN = 2500  # larger areas are sent whole less often, so that a step costs the same


@dataclass(frozen=True)
class Layout:
    briefing: Briefing
    cells_per_block: int
    blocks: Grid
    leg_periods: tuple[int, ...]

    @classmethod
    def of(cls, briefing: Briefing) -> "Layout":
        """A block is a third of a footprint's radius, and a manoeuvre most of a full turn."""
        grid, team, period_s = briefing.grid, briefing.team.values(), briefing.plan_period_s
        turn_m = max(turn_radius_m(uav.airframe, 0.0) for uav in team)
        speed_mps = max(uav.airframe.speed_mps for uav in team)
        wanted_m = max(max(uav.sensor.radius_m for uav in team) / 3, 0.6 * turn_m, speed_mps * period_s)
        side = max(round(wanted_m / grid.cell_m), 1)
        blocks = Grid(
            grid.west_m, grid.south_m, side * grid.cell_m, -(-grid.rows // side), -(-grid.columns // side)
        )
        periods = max(round(max(1.2 * turn_m, blocks.cell_m) / (speed_mps * period_s)), 1)
        return cls(briefing, side, blocks, (1, *[periods] * (LEGS - 1)))

    @property
    def leg_ends_s(self) -> Floats:
        return np.cumsum(self.leg_periods) * self.briefing.plan_period_s

    @property
    def plans_per_survey(self) -> int:
        return math.ceil(self.blocks.size / BLOCKS_PER_PLAN)

    def near(self, name: str, flight: Flight) -> tuple[slice, slice]:
        """The cells that a UAV could see during a manoeuvre."""
        uav = self.briefing.team[name]
        speed_mps = uav.airframe.speed_mps + math.hypot(flight.wind_east_mps, flight.wind_north_mps)
        reach_m = uav.sensor.radius_m + speed_mps * sum(self.leg_periods) * self.briefing.plan_period_s
        return self.briefing.grid.around(flight.x_m, flight.y_m, reach_m)

    def wide(self, flight: Flight) -> tuple[slice, slice]:
        return self.blocks.around(flight.x_m, flight.y_m, WIDE_REACH_BLOCKS * self.blocks.cell_m)

    def wide_windows(self, layers: Floats, team: Sequence[VehicleFlight], plan: int) -> list[RewardWindow]:
        """The whole area when its turn has come, and otherwise each UAV's surroundings."""
        if plan % self.plans_per_survey == 0:
            return [RewardWindow.of(0, 0, layers.copy())]
        spans = [self.wide(flight) for _, flight in team]
        return [
            RewardWindow.of(rows.start, columns.start, layers[:, rows, columns].copy())
            for rows, columns in spans
        ]

    def block_sums(self, by_cell: Floats) -> Floats:
        starts = [np.arange(0, count, self.cells_per_block) for count in self.briefing.grid.shape]
        by_row = np.add.reduceat(by_cell.reshape(self.briefing.grid.shape), starts[0], axis=0)
        return np.add.reduceat(by_row, starts[1], axis=1)


def part_of(grid: Grid, rows: slice, columns: slice) -> Grid:
    return grid.part(rows.start, columns.start, rows.stop - rows.start, columns.stop - columns.start)
