"""The changes that annealing tries. Each writes the pieces of one or two tours, and says if it is valid."""

from typing import NamedTuple

from coop_search.core.compiled import compiled
from coop_search.rescue.planning.legs import Records

VARIANTS = 16


class Spot(NamedTuple):
    """A stop of a tour."""

    row: int
    at: int
    end: int  # that tour's last stop


class Variant(NamedTuple):
    """The random choices of one trial, each 0 or 1."""

    is_after: int  # the change is on the later side of the stop
    is_other_kind: int  # stops are moved and not exchanged or reversed; two are added and not one
    is_pair: int
    is_backward: int  # the pair's second stop comes before its first


@compiled
def variant_of(number: int) -> Variant:
    return Variant(number & 1, number >> 1 & 1, number >> 2 & 1, number >> 3 & 1)


@compiled
def _piece(pieces: Records, side: int, index: int, row: int, first: int, last: int, step: int) -> None:
    piece = pieces[side, index]
    piece.row, piece.first, piece.count, piece.step = row, first, (last - first) * step + 1, step


@compiled
def _cut(pieces: Records, side: int, spot: Spot, after: int, before: int) -> None:
    """The tour without the stops between two of its own. Pieces 1 and 2 are left for what replaces them."""
    _piece(pieces, side, 0, spot.row, 0, after, 1)
    pieces[side, 1].count = pieces[side, 2].count = 0
    _piece(pieces, side, 3, spot.row, before, spot.end, 1)


@compiled
def _moved(pieces: Records, index: int, row: int, first: int, variant: Variant) -> tuple[int, int]:
    """One or two stops, with `first` next to the stop that they join. Returns the lowest and the highest."""
    step = 1 - 2 * variant.is_backward
    last = first + variant.is_pair * step
    if variant.is_after:
        _piece(pieces, 0, index, row, first, last, step)
    else:
        _piece(pieces, 0, index, row, last, first, -step)
    return min(first, last), max(first, last)


@compiled
def drop(pieces: Records, here: Spot, variant: Variant) -> bool:
    """This stop, or it and the one before."""
    _cut(pieces, 0, here, here.at - 1 - variant.is_after, here.at + 1)
    return here.at > variant.is_after


@compiled
def add(pieces: Records, here: Spot, spare_row: int, count: int, variant: Variant) -> bool:
    """One or two stops from the spare rows, in place of none, one or two."""
    dropped = variant.is_backward * (1 + variant.is_pair)
    after = here.at if variant.is_after else here.at - 1 - dropped
    _cut(pieces, 0, here, after, after + dropped + 1)
    _piece(pieces, 0, 2 - variant.is_after, spare_row, 0, 0, 1)
    if count == 2:
        _piece(pieces, 0, 1 + variant.is_after, spare_row + 1, 0, 0, 1)
    return after >= 0


@compiled
def join_within(pieces: Records, here: Spot, other: int, variant: Variant) -> bool:
    """Make two stops of one tour neighbours, by reversing what lies between (2-opt) or by moving stops."""
    low, high = min(here.at, other), max(here.at, other)
    if high - low < 2:
        return False
    if not variant.is_other_kind:
        first, last = low + 1 - variant.is_after, high - variant.is_after
        _cut(pieces, 0, here, first - 1, last + 1)
        _piece(pieces, 0, 1, here.row, last, first, -1)
        return first > 0
    after, (low, high) = here.at - 1 + variant.is_after, _moved(pieces, 1, here.row, other, variant)
    if low < 1 or high > here.end or after < 0 or low - 1 <= after <= high:
        return False
    _cut(pieces, 0, here, min(after, low - 1), max(after, high) + 1)
    index = 1 if after < low else 2
    _moved(pieces, index, here.row, other, variant)
    _piece(pieces, 0, 3 - index, here.row, min(after, high) + 1, max(after, low - 1), 1)
    return True


@compiled
def join_between(pieces: Records, here: Spot, there: Spot, variant: Variant) -> bool:
    """Make stops of two tours neighbours, by moving stops, or by exchanging a tail for a tail or a head."""
    if variant.is_other_kind:
        after = here.at - 1 + variant.is_after
        _cut(pieces, 0, here, after, after + 1)
        low, high = _moved(pieces, 1, there.row, there.at, variant)
        _cut(pieces, 1, there, low - 1, high + 1)
        return after >= 0 and low >= 1 and high <= there.end
    _cut(pieces, 0, here, here.at, here.end + 1)
    if variant.is_after:
        _piece(pieces, 0, 1, there.row, there.at, there.end, 1)
        _cut(pieces, 1, there, there.at - 1, there.end + 1)
        _piece(pieces, 1, 1, here.row, here.at + 1, here.end, 1)
    else:
        _piece(pieces, 0, 1, there.row, there.at, 1, -1)
        _cut(pieces, 1, there, 0, there.at + 1)
        _piece(pieces, 1, 1, here.row, here.end, here.at + 1, -1)
    return True
