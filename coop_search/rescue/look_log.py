"""The log of where each UAV has looked, which is all that the team needs to share its belief."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from coop_search.models.sensors.view import View
from coop_search.rescue.messages import LOOKS_PER_PATCH, LookPatch, SearchCop

Look = tuple[float, str, View]  # its stamp, and its UAV


class LookWriter:
    """One UAV's log. After a restart the UAV is another observer, so that its old log stands."""

    def __init__(self, vehicle: str) -> None:
        self._vehicle, self._observer = vehicle, ""
        self._tile, self._count, self._looks = 0, 0, np.empty((LOOKS_PER_PATCH, 7))

    def add(self, stamp_s: float, view: View) -> LookPatch:
        self._observer = self._observer or f"{self._vehicle} {stamp_s:g}"
        if self._count == LOOKS_PER_PATCH:
            self._tile, self._count, self._looks = self._tile + 1, 0, np.empty_like(self._looks)
        self._looks[self._count] = stamp_s, *view
        self._count += 1
        return LookPatch(self._observer, self._tile, stamp_s, self._vehicle, self._looks[: self._count])


class LookReader:
    """Gives each look in a COP once, and each observer's in order: it waits at a gap until that is filled."""

    def __init__(self, cop: SearchCop) -> None:
        self._cop = cop
        self._read: dict[str, int] = {}  # how many of each observer's looks
        self._known_patches = 0

    def unread(self) -> list[Look]:
        """Oldest first."""
        for observer, _ in islice(reversed(self._cop.patches), len(self._cop.patches) - self._known_patches):
            self._read.setdefault(observer, 0)
        self._known_patches = len(self._cop.patches)
        return sorted(look for observer in self._read for look in self._unread_of(observer))

    def _unread_of(self, observer: str) -> Iterator[Look]:
        while True:
            tile, first = divmod(self._read[observer], LOOKS_PER_PATCH)
            patch = self._cop.patches.get((observer, tile))
            if patch is None or len(patch.looks) <= first:
                return
            self._read[observer] += len(patch.looks) - first
            for stamp_s, *view in patch.looks[first:].tolist():
                yield stamp_s, patch.vehicle, View(*view)
