"""What the reward model and the planner agree on: scales that follow from the briefing, and the windows.

`Rewards.windows` holds a *near* window for each UAV, in the team's order. It is cut from the grid, and has
the expected targets in each cell at the end of each leg of the manoeuvre. The *wide* windows follow. They are
cut from a coarser grid of blocks, with two layers: the mean targets in a block, and the target-seconds that a
first look at it is worth.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.models.motion.flight import Flight
from coop_search.models.site.blocks import blocks_of, merge_blocks
from coop_search.models.site.grid import Grid
from coop_search.targets.briefing import Briefing
from coop_search.targets.messages import VehicleFlight

WATCH, EXPLORE = 0, 1  # layers of a wide window
LEGS = 5
WIDE_REACH_BLOCKS = 28  # a row of a wide window fits the bits of one word
PLANS_PER_TOUR = 3
BLOCKS_PER_TOUR = 1500  # larger areas are sent whole less often, so that a step costs the same


@dataclass(frozen=True)
class Layout:
    """The size of a block, and the length of each leg of a manoeuvre."""

    briefing: Briefing
    cells_per_block: int
    blocks: Grid
    leg_periods: tuple[int, ...]

    @classmethod
    def of(cls, briefing: Briefing) -> "Layout":
        """A block is a third of a footprint's radius, and a manoeuvre most of a full turn."""
        grid, team, period_s = briefing.grid, briefing.team.values(), briefing.plan_period_s
        turn_m = max(uav.motion.turn_radius_m() for uav in team)
        speed_mps = max(uav.motion.speed_mps for uav in team)
        wanted_m = max(max(uav.sensor.radius_m for uav in team) / 3, 0.6 * turn_m, speed_mps * period_s)
        side = max(round(wanted_m / grid.cell_m), 1)
        blocks = blocks_of(grid, side)
        periods = max(round(max(1.2 * turn_m, blocks.cell_m) / (speed_mps * period_s)), 1)
        return cls(briefing, side, blocks, (1, *[periods] * (LEGS - 1)))

    @cached_property
    def leg_ends_s(self) -> Floats:
        return np.cumsum(self.leg_periods) * self.briefing.plan_period_s

    @property
    def whole(self) -> tuple[slice, slice]:
        return slice(0, self.blocks.rows), slice(0, self.blocks.columns)

    def near(self, name: str, flight: Flight) -> tuple[slice, slice]:
        """The cells that a UAV could see during a manoeuvre."""
        uav = self.briefing.team[name]
        speed_mps = uav.motion.speed_mps + math.hypot(flight.wind_east_mps, flight.wind_north_mps)
        reach_m = uav.sensor.radius_m + speed_mps * sum(self.leg_periods) * self.briefing.plan_period_s
        return self.briefing.grid.around(flight.x_m, flight.y_m, reach_m)

    def wide(self, flight: Flight) -> tuple[slice, slice]:
        return self.blocks.around(flight.x_m, flight.y_m, WIDE_REACH_BLOCKS * self.blocks.cell_m)

    def wide_spans(self, team: Sequence[VehicleFlight], plan: int) -> list[tuple[slice, slice]]:
        """The blocks to send with a plan: those around each UAV when tours are due, and now and then all."""
        if plan % PLANS_PER_TOUR:
            return []
        surveys_apart = self.blocks.size // (max(len(team), 1) * BLOCKS_PER_TOUR)
        if plan // PLANS_PER_TOUR % max(surveys_apart, 1) == 0:
            return [self.whole]
        return [self.wide(flight) for _, flight in team]

    def cells_of(self, block_rows: slice, block_columns: slice) -> tuple[slice, slice]:
        side, grid = self.cells_per_block, self.briefing.grid
        rows = slice(side * block_rows.start, min(side * block_rows.stop, grid.rows))
        return rows, slice(side * block_columns.start, min(side * block_columns.stop, grid.columns))

    def by_block(self, merge: np.ufunc, by_cell: Floats) -> Floats:
        """Merge the cells of each block, in a window that starts at a block's corner."""
        return merge_blocks(merge, by_cell, self.cells_per_block)


def part_of(grid: Grid, rows: slice, columns: slice) -> Grid:
    return grid.part(rows.start, columns.start, rows.stop - rows.start, columns.stop - columns.start)
