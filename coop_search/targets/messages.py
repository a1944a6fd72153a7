"""The messages of the UAV search. The files in msg/ explain each field."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from coop_search.core.arrays import Floats, Ints, Singles
from coop_search.core.messages import Message, Points
from coop_search.flying.cop import Cop
from coop_search.flying.messages import Plan
from coop_search.models.messages import MAX_DETECTIONS, are_covariances
from coop_search.models.motion.flight import Flight
from coop_search.models.sensors.footprint import Footprint

PATCH_SIDE = 8  # cells
NEVER_S = -1e9  # when a cell was seen that never was


@dataclass(frozen=True, slots=True)
class Detections(Message):
    """A scan placed on the map, so that any peer can use it."""

    topic = "detections"

    footprint: Footprint
    detection_probability: float
    false_alarms: float
    positions_m: Points
    covariances_m2: Annotated[Floats, (-1, 2, 2)]

    def is_sound(self) -> bool:
        return (
            Message.is_sound(self)
            and len(self.positions_m) == len(self.covariances_m2) <= MAX_DETECTIONS
            and self.footprint.radius_m > 0
            and 0 < self.detection_probability <= 1
            and self.false_alarms >= 0
            and are_covariances(self.covariances_m2)
        )


class Tracks(NamedTuple):
    """Confirmed tracks. A state is x, y, east speed, north speed."""

    ids: Ints
    states: Annotated[Floats, (-1, 4)]
    covariances: Annotated[Floats, (-1, 4, 4)]


class HeatPatch(NamedTuple):
    """All that one observer has counted in one square of cells. A later patch replaces an earlier one."""

    observer: str
    tile: int
    stamp_s: float
    tallies: Annotated[Ints, (3, PATCH_SIDE, PATCH_SIDE)]  # looks, sum of counts, sum of squared counts
    seen_s: Annotated[Floats, (PATCH_SIDE, PATCH_SIDE)]  # when each cell was last seen
    sensing: Annotated[Singles, (3, PATCH_SIDE, PATCH_SIDE)]  # sums of seconds, miss chances, false alarms

    @staticmethod
    def observer_name(vehicle: str, first_scan_s: float) -> str:
        return f"{vehicle}@{first_scan_s:.3f}"

    @property
    def vehicle(self) -> str:
        return self.observer.rpartition("@")[0]

    def is_sound_at(self, time_s: float) -> bool:
        return bool(
            min(self.tile, self.tallies.min(), self.sensing.min()) >= 0
            and self.seen_s.max() <= self.stamp_s <= time_s + 1
        )


@dataclass(frozen=True, slots=True)
class CopUpdate(Message):
    """A UAV's part of the common operating picture."""

    topic = "cop_updates"

    flight: Flight
    tracks: Tracks
    patches: tuple[HeatPatch, ...]
    searching: bool = True

    def is_sound(self) -> bool:
        return (
            Message.is_sound(self)
            and len(self.tracks.ids) == len(self.tracks.states) == len(self.tracks.covariances)
            and all(patch.is_sound_at(self.header.stamp_s) for patch in self.patches)
        )


TargetCop = Cop[CopUpdate, HeatPatch]


def newest_of_each(updates: Iterable[CopUpdate]) -> list[CopUpdate]:
    """Each UAV's last, of updates that come oldest first."""
    return list({update.header.source: update for update in updates}.values())


def patches_newest_first(updates: Sequence[CopUpdate]) -> list[HeatPatch]:
    """Merged in this order, a patch that a later update replaces costs nothing."""
    return [patch for update in reversed(updates) for patch in update.patches]


def track_states(updates: Iterable[CopUpdate]) -> Floats:
    return np.concatenate([np.empty((0, 4)), *(update.tracks.states for update in updates)])


class RewardWindow(NamedTuple):
    """Layers of a rectangle of the grid, whose meaning a strategy's reward model and planner agree on."""

    first_row: int
    first_column: int
    rows: int
    columns: int
    values: Floats

    @classmethod
    def of(cls, first_row: int, first_column: int, layers: Floats) -> "RewardWindow":
        return cls(first_row, first_column, layers.shape[1], layers.shape[2], layers.ravel())

    @property
    def layers(self) -> Floats:
        return self.values.reshape(-1, self.rows, self.columns)


class VehicleFlight(NamedTuple):
    """A UAV's name and state."""

    vehicle: str
    flight: Flight


@dataclass(frozen=True, slots=True)
class Rewards(Message):
    """Everything that a planner needs: who is flying where, and what is worth looking at."""

    topic = "rewards"

    team: tuple[VehicleFlight, ...]
    windows: tuple[RewardWindow, ...]


@dataclass(frozen=True, slots=True)
class Maps(Message):
    """The whole grid, for people to look at and for the results."""

    topic = "maps"

    density: Floats
    reward: Singles
    in_view_s: Singles


class SparseArray(NamedTuple):
    """A named array, flattened and without its zeros."""

    name: str
    size: int
    indices: Ints
    values: Floats

    @classmethod
    def of(cls, name: str, array: ArrayLike) -> "SparseArray":
        flat = np.ravel(array)
        indices = np.flatnonzero(flat != 0)
        return cls(name, flat.size, indices, flat[indices].astype(float))

    def dense(self) -> Floats:
        flat = np.zeros(self.size)
        flat[self.indices] = self.values
        return flat

    def is_sound(self) -> bool:
        in_range = (self.indices >= 0) & (self.indices < self.size)
        return len(self.indices) == len(self.values) <= self.size and bool(in_range.all())


class MapState(NamedTuple):
    """What the reward map has learned: the heat map's patches, and whatever its reward model saves."""

    patches: tuple[HeatPatch, ...] = ()
    model: tuple[SparseArray, ...] = ()


@dataclass(frozen=True, slots=True)
class MapStateMessage(Message):
    """What a checkpoint and its return have in common."""

    reliable = True  # they are rare, and a map's state fills many datagrams

    state: MapState

    def is_sound(self) -> bool:
        return (
            Message.is_sound(self)
            and all(patch.is_sound_at(self.header.stamp_s) for patch in self.state.patches)
            and all(array.is_sound() for array in self.state.model)
        )


@dataclass(frozen=True, slots=True)
class Checkpoint(MapStateMessage):
    """The reward map's state for the planner to keep, or while `recovering` a request to have it back."""

    topic = "checkpoints"

    recovering: bool = False


@dataclass(frozen=True, slots=True)
class Recovery(MapStateMessage):
    """The latest checkpoint's state, with the stamp of the request that it answers."""

    topic = "recoveries"


@dataclass(frozen=True, slots=True)
class Plans(Message):
    """A plan for each UAV that is searching."""

    topic = "plans"

    plans: tuple[Plan, ...]

    def is_sound(self) -> bool:
        return Message.is_sound(self) and all(plan.step_s > 0 for plan in self.plans)


@dataclass(frozen=True, slots=True)
class TargetTruth(Message):
    """Where the targets really are. Only the recorder reads it."""

    topic = "truth/targets"

    ids: Ints
    positions_m: Points
    detected: Ints  # indices into the arrays above
