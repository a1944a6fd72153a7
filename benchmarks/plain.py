"""The `gp` mission as one would write it first: the baseline for speed.

It is vectorised numpy with the same rollout, one filterpy filter a track, and one scikit-learn refit a plan.
It handles two like UAVs in a rectangle, in still air.
"""

import numpy as np
from filterpy.common import Q_continuous_white_noise
from filterpy.kalman import KalmanFilter
from scipy.optimize import linear_sum_assignment
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import ConstantKernel, Matern

from coop_search.jobs.aerial.starts import starting_flights
from coop_search.models.motion.flight import GRAVITY_MPS2

SUBSTEPS = 4
GATE = 15.2


def refit(centres_m, values, noise, variance, length_m, at_m=None):
    """The exact GP's mean and standard deviation, by default at the cells that it is trained on."""
    kernel = ConstantKernel(variance) * Matern(length_m, nu=0.5)
    regressor = GaussianProcessRegressor(kernel, alpha=noise, optimizer=None)
    return regressor.fit(centres_m, values).predict(centres_m if at_m is None else at_m, return_std=True)


class PlainTracker:
    """One filterpy Kalman filter for each track, and scipy's assignment of detections to tracks."""

    def __init__(self, settings, step_s):
        self.settings, self.step_s, self.tracks = settings, step_s, []

    def update(self, positions_m, noises_m2):
        distances = np.empty((len(self.tracks), len(positions_m)))
        for row, track in enumerate(self.tracks):
            track.predict()
            track.misses += 1
            errors_m = positions_m - track.x[:2, 0]
            distances[row] = np.einsum(
                "ni,nij,nj->n", errors_m, np.linalg.inv(track.P[:2, :2] + noises_m2), errors_m
            )
        unused = set(range(len(positions_m)))
        for row, column in zip(*linear_sum_assignment(np.minimum(distances, GATE)), strict=True):
            if distances[row, column] < GATE:
                self.tracks[row].update(positions_m[column], R=noises_m2[column])
                self.tracks[row].misses = 0
                self.tracks[row].hits += 1
                unused.remove(column)
        self.tracks = [track for track in self.tracks if track.misses <= self.settings.coast_s]
        self.tracks += [self.new_track(positions_m[column], noises_m2[column]) for column in sorted(unused)]

    def new_track(self, position_m, noise_m2):
        settings, dt_s = self.settings, self.step_s
        track = KalmanFilter(dim_x=4, dim_z=2)
        track.F, track.H = np.eye(4) + dt_s * np.eye(4, k=2), np.eye(2, 4)
        track.Q = Q_continuous_white_noise(
            2, dt_s, settings.acceleration_noise, block_size=2, order_by_dim=False
        )
        track.P *= settings.speed_spread_mps**2
        track.x[:2, 0], track.P[:2, :2], track.hits, track.misses = position_m, noise_m2, 1, 0
        return track


class PlainMission:
    def __init__(self, mission):
        self.briefing = briefing = mission.briefing
        self.uav, self.gp = briefing.team["uav_0"], mission.scenario.gp
        self.targets = mission.targets()
        self.random = np.random.default_rng(mission.scenario.seed)
        self.states = np.array(
            [flight[:4] for flight in starting_flights(mission.scenario, briefing).values()]
        )
        self.centres_m = briefing.grid.centres_m()
        self.sums = np.zeros((3, briefing.grid.size))
        self.ceiling, self.reward = np.ones((2, briefing.grid.size))
        self.tracker, self.seen = PlainTracker(briefing.tracker, briefing.step_s), []

    def run(self, steps):
        """Returns the mean share of targets seen."""
        for step in range(steps):
            self.sense(step * self.briefing.step_s)
            if step % self.briefing.steps_per_plan == 0:
                worth = self.worth()
                self.ceiling = np.maximum(worth, 0) / worth.max()
                banks = self.plan()
            self.states = self.fly(self.states, banks, self.briefing.step_s)
        return np.mean(self.seen)

    def worth(self):
        measured, cell_m = self.sums[0] > 0, self.briefing.grid.cell_m
        looks, sums, squares = self.sums[:, measured]
        noise = np.maximum(squares / looks - (sums / looks) ** 2, self.gp.noise_floor) / looks
        kernel = self.gp.signal_variance, self.gp.length_cells(cell_m) * cell_m
        return sum(refit(self.centres_m[measured], sums / looks, noise, *kernel, self.centres_m))

    def sense(self, now_s):
        sensor, grid = self.uav.sensor.settings, self.briefing.grid
        targets_m = self.targets.at(now_s)[1]
        noise = np.array([sensor.range_noise_m, np.radians(sensor.azimuth_noise_deg)])
        offsets_m = targets_m - self.states[:, None, :2]
        ranges_m = np.linalg.norm(offsets_m, axis=2)
        observer, in_view = ranges_m.argmin(axis=0), ranges_m.min(axis=0) <= sensor.radius_m
        self.seen.append(in_view.mean())

        offsets_m = offsets_m[observer, np.arange(len(targets_m))][in_view]
        polar = np.column_stack([np.hypot(*offsets_m.T), np.arctan2(*offsets_m.T[::-1])])
        range_m, angle = (polar + noise * self.random.standard_normal(polar.shape)).T
        cos, sin = np.cos(angle), np.sin(angle)
        positions_m = self.states[observer[in_view], :2] + np.column_stack([range_m * cos, range_m * sin])
        jacobians = np.array([[cos, -range_m * sin], [sin, range_m * cos]]).transpose(2, 0, 1)
        self.tracker.update(positions_m, (jacobians * noise**2) @ jacobians.transpose(0, 2, 1))

        west_m, east_m, south_m, north_m = grid.extent_m
        counts = np.histogram2d(*positions_m.T[::-1], grid.shape, [(south_m, north_m), (west_m, east_m)])[
            0
        ].ravel()
        looked = self.covers(self.states, self.centres_m).any(axis=0)
        self.sums[:, looked] += counts[looked] ** np.arange(3)[:, None]
        self.reward = self.grown(self.reward, self.ceiling, self.briefing.step_s) * ~looked

    def plan(self):
        """The first banks of the best combination of the two UAVs' candidates."""
        (first_banks, first), (second_banks, second) = map(self.roll_out, self.states)
        cells = first.any(axis=(0, 1)) | second.any(axis=(0, 1))
        ceiling, reward, totals = self.ceiling[cells], self.reward[cells], 0.0
        for one, other in zip(first[..., cells], second[..., cells], strict=True):
            looked = one[:, None] | other[None]
            reward = self.grown(reward, ceiling, self.briefing.plan_period_s)
            totals, reward = totals + (reward * looked).sum(axis=-1), reward * ~looked
        one, other = np.unravel_index(np.argmax(totals), totals.shape)
        return np.array([first_banks[one], second_banks[other]])

    def roll_out(self, state):
        """Each candidate's first bank, and its looks as [step, candidate, cell]."""
        briefing, period_s = self.briefing, self.briefing.plan_period_s
        commands = self.uav.motion.airframe.max_bank_rad * np.array([0, -1, 1])
        reach_m = (
            self.uav.sensor.radius_m
            + self.uav.motion.airframe.speed_mps * period_s * briefing.planner.lookahead_steps
        )
        near = np.flatnonzero(np.linalg.norm(self.centres_m - state[:2], axis=1) <= reach_m)
        states, reward, looks, first_banks = state[None], self.reward[None, near], [], None
        exhaustive = True
        for _ in range(briefing.planner.lookahead_steps):
            parents, banks = np.repeat(np.arange(len(states)), 3), np.tile(commands, len(states))
            children = self.fly(states[parents], banks, period_s)
            looked = self.covers(children, self.centres_m[near])
            reward = self.grown(reward, self.ceiling[near], period_s)[parents]
            shortfall_m = np.minimum(self.room_m(children), 0)
            if exhaustive:
                kept = np.flatnonzero(shortfall_m == shortfall_m.max())
            else:
                scores = (reward * looked).sum(axis=1) + 1e6 * shortfall_m
                kept = 3 * np.arange(len(states)) + scores.reshape(-1, 3).argmax(axis=1)
            states, reward = children[kept], (reward * ~looked)[kept]
            looks = [*(step[parents[kept]] for step in looks), looked[kept]]
            first_banks = banks[kept] if first_banks is None else first_banks[parents[kept]]
            spread_m = np.linalg.norm(states[:, None, :2] - states[:, :2], axis=2).max()
            exhaustive &= spread_m < briefing.planner.separation_m
        everywhere = np.zeros((len(looks), len(states), briefing.grid.size), bool)
        everywhere[..., near] = looks
        return first_banks, everywhere

    def fly(self, states, banks, duration_s):
        speed_mps, _, roll_rate = self.uav.motion.airframe
        x_m, y_m, heading, bank = states.T
        dt_s = self.briefing.step_s / SUBSTEPS
        for _ in range(round(duration_s / dt_s)):
            bank = bank + np.clip(banks - bank, -roll_rate * dt_s, roll_rate * dt_s)
            heading = heading - GRAVITY_MPS2 * np.tan(bank) / speed_mps * dt_s
            x_m, y_m = x_m + speed_mps * dt_s * np.cos(heading), y_m + speed_mps * dt_s * np.sin(heading)
        return np.column_stack([x_m, y_m, heading, bank])

    def room_m(self, states):
        """How far inside the area the roomier of the two full turns stays."""
        speed_mps, max_bank, _ = self.uav.motion.airframe
        radius_m = speed_mps**2 / (GRAVITY_MPS2 * np.tan(max_bank))
        left = np.column_stack([-np.sin(states[:, 2]), np.cos(states[:, 2])])
        centres_m = states[:, :2] + np.array([radius_m, -radius_m])[:, None, None] * left
        low_m, high_m = np.reshape(self.briefing.bounds_m, (2, 2))
        clearance_m = np.minimum(centres_m - low_m, high_m - centres_m).min(axis=2).max(axis=0)
        return clearance_m - radius_m - self.uav.fence.margin_m - speed_mps

    def covers(self, states, centres_m):
        east_m, north_m = centres_m[:, 0] - states[:, :1], centres_m[:, 1] - states[:, 1:2]
        return east_m**2 + north_m**2 <= self.uav.sensor.radius_m**2

    def grown(self, reward, ceiling, duration_s):
        return ceiling - (ceiling - reward) * np.exp(-duration_s / self.briefing.reward.growth_s)
