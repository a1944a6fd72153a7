"""The settings that every UAV strategy shares."""

from pydantic import Field

from coop_search.core.settings import Settings


class TrackerSettings(Settings):
    """How targets are assumed to move, and when a track begins and ends."""

    acceleration_noise: float = Field(
        6.0, gt=0, le=1e4, description="Spectral density of targets' acceleration, in m^2/s^3"
    )
    speed_spread_mps: float = Field(
        12.0, gt=0, le=300, description="Standard deviation of each component of a new target's velocity"
    )
    gate_probability: float = Field(
        0.9995, ge=0.5, lt=1, description="Probability that a true detection falls inside its track's gate"
    )
    confirm_hits: int = Field(2, ge=1, le=100, description="Minimum number of detections to confirm a track")
    coast_s: float = Field(5.0, ge=0, le=3600, description="How long a track outlives its last detection")
    interval_s: float = Field(60.0, ge=1, le=1e6, description="Length of the intervals of counts.csv")


class RewardSettings(Settings):
    """The paper's equations 6 and 7: how a cell's reward is scaled and regrows."""

    initial_counts: tuple[float, ...] = Field(
        (0.0, 1.0), min_length=1, max_length=100, description="Counts that each cell starts with"
    )
    growth_s: float = Field(
        200.0,
        ge=0.1,
        le=1e6,
        description="Time constant with which a cell's reward grows back after it is seen",
    )
    maximum: float = Field(1.0, ge=1e-6, le=1e6, description="Maximum reward of the most valuable cell")


class PlannerSettings(Settings):
    """How often and how far ahead plans are made, and where."""

    period_s: float = Field(3.0, gt=0, le=60, description="Time between plans, and of one look-ahead step")
    lookahead_steps: int = Field(10, ge=1, le=20, description="Steps in the horizon")
    separation_m: float = Field(
        300.0, ge=0, description="Spread of candidate paths at which the rollout turns greedy"
    )
    aboard: bool = Field(False, description="Each UAV maps and plans for itself, with no ground nodes")
