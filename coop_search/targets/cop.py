"""The common operating picture (COP), as one node knows it.

It keeps the latest update of each UAV, and the latest patch of each observer for each tile. Keeping the
latest gives the same picture for any order, gap or repetition of updates.
"""

from collections import deque
from collections.abc import Iterable

from coop_search.targets.messages import CopUpdate, HeatPatch

PatchChange = tuple[HeatPatch | None, HeatPatch]


class Cop:
    """The latest that one node has heard of each UAV and of each observer's counts."""

    def __init__(self) -> None:
        self.latest: dict[str, CopUpdate] = {}
        self.patches: dict[tuple[str, int], HeatPatch] = {}

    def is_newest(self, update: CopUpdate) -> bool:
        known = self.latest.get(update.header.source)
        return known is None or update.header > known.header

    def merge(self, update: CopUpdate) -> list[PatchChange]:
        """Returns the patches that were news, each after the one that it replaced."""
        if self.is_newest(update):
            self.latest[update.header.source] = update
        return self.merge_patches(update.patches)

    def merge_patches(self, patches: Iterable[HeatPatch]) -> list[PatchChange]:
        changes = []
        for patch in patches:
            key = patch.observer, patch.tile
            old = self.patches.get(key)
            if old is None or patch.stamp_s > old.stamp_s:
                self.patches[key] = patch
                changes.append((old, patch))
        return changes


class Rebroadcast:
    """Goes round a COP's patches, a few each step, so that peers make up for whatever they missed."""

    def __init__(self, cop: Cop) -> None:
        self._cop = cop
        self._keys: deque[tuple[str, int]] = deque()

    def include(self, changes: Iterable[PatchChange]) -> None:
        self._keys.extend(new[:2] for old, new in changes if old is None)

    def take(self, count: int) -> list[HeatPatch]:
        count = min(count, len(self._keys))
        patches = [self._cop.patches[self._keys[index]] for index in range(count)]
        self._keys.rotate(-count)
        return patches
