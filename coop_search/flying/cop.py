"""The common operating picture (COP), as one node knows it.

It keeps the latest update of each UAV, and the latest patch of each observer for each tile. Keeping the
latest gives the same picture for any order, gap or repetition of updates.
"""

from collections import deque
from collections.abc import Iterable
from typing import Any, Generic, Protocol, TypeVar

from coop_search.core.messages import Header

OWN_PATCHES_RESENT = 2
PEERS_PATCHES_RELAYED = 1


class Patch(Protocol):
    """One observer's whole record of one tile: a square of ground, or a stretch of time."""

    @property
    def observer(self) -> str: ...
    @property
    def tile(self) -> int: ...
    @property
    def stamp_s(self) -> float: ...


class Update(Protocol):
    """A UAV's part of the picture."""

    @property
    def header(self) -> Header: ...
    @property
    def patches(self) -> tuple[Any, ...]: ...


AnyPatch = TypeVar("AnyPatch", bound=Patch)
AnyUpdate = TypeVar("AnyUpdate", bound=Update)
PatchChange = tuple[AnyPatch | None, AnyPatch]


class Cop(Generic[AnyUpdate, AnyPatch]):
    """The latest that one node has heard of each UAV and of each observer's patches."""

    def __init__(self) -> None:
        self.latest: dict[str, AnyUpdate] = {}
        self.patches: dict[tuple[str, int], AnyPatch] = {}

    def is_newest(self, update: AnyUpdate) -> bool:
        known = self.latest.get(update.header.source)
        return known is None or update.header > known.header

    def merge(self, update: AnyUpdate) -> list[PatchChange[AnyPatch]]:
        """Returns the patches that were news, each after the one that it replaced."""
        if self.is_newest(update):
            self.latest[update.header.source] = update
        return self.merge_patches(update.patches)

    def merge_patches(self, patches: Iterable[AnyPatch]) -> list[PatchChange[AnyPatch]]:
        changes = []
        for patch in patches:
            key = patch.observer, patch.tile
            old = self.patches.get(key)
            if old is None or patch.stamp_s > old.stamp_s:
                self.patches[key] = patch
                changes.append((old, patch))
        return changes


class Rebroadcast(Generic[AnyUpdate, AnyPatch]):
    """Goes round a COP's patches, a few each step, so that peers make up for whatever they missed."""

    def __init__(self, cop: Cop[AnyUpdate, AnyPatch]) -> None:
        self._cop = cop
        self._own, self._peers = deque[tuple[str, int]](), deque[tuple[str, int]]()

    def merge_own(self, update: AnyUpdate) -> None:
        self._own += [(new.observer, new.tile) for old, new in self._cop.merge(update) if old is None]

    def merge_peers(self, update: AnyUpdate) -> None:
        self._peers += [(new.observer, new.tile) for old, new in self._cop.merge(update) if old is None]

    def take(self) -> list[AnyPatch]:
        """The patches to send in this step."""
        patches = []
        for keys, most in ((self._own, OWN_PATCHES_RESENT), (self._peers, PEERS_PATCHES_RELAYED)):
            for _ in range(min(most, len(keys))):
                patches.append(self._cop.patches[keys[0]])
                keys.rotate(-1)
        return patches
