"""Routes through a set of grid cells, by way of a sparse graph that is connected wherever the cells are."""

import math

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import KDTree

from coop_search.core.arrays import Floats, Ints
from coop_search.core.compiled import compiled
from coop_search.models.site.cell_mask import CellMask, holds_line, holds_lines

NODES = 2500  # roughly, on a large floor
LEAST_SPACING_M = 0.4
LINK_SPACINGS = 2.4  # nodes this near are linked if they see each other
KEPT_TREES = 512
BISECTIONS = 6
# A cell's point is a little off its centre, so that no line between two such points meets a cell's corner.
CELL_POINT = (0.5 + math.sqrt(2) / 100, 0.5 - math.sqrt(3) / 100)


def points_of(mask: CellMask, rows: Ints, columns: Ints) -> Floats:
    return (np.stack([columns, rows], axis=-1) + CELL_POINT) * mask.cell + (mask.west, mask.south)


class Roadmap:
    """Each cell is owned by a nearby node that sees it. A route runs from owner to owner, and is then pulled
    taut. All points must lie in the set, which must be connected.
    """

    def __init__(self, floor: CellMask) -> None:
        self._floor = floor
        rows, columns = np.nonzero(floor.depth > 0)
        spacing = max(LEAST_SPACING_M / floor.cell, math.sqrt(len(rows) / NODES), 2.0)
        widest_first = np.argsort(-np.minimum(floor.depth[rows, columns], int(spacing)), kind="stable")
        self._owners, owning = _share_out(floor, rows[widest_first], columns[widest_first], spacing)
        nodes_m = points_of(floor, rows[widest_first[owning]], columns[widest_first[owning]])
        self._nodes_m = np.vstack([nodes_m, self._bridges_m(nodes_m)])
        pairs = KDTree(self._nodes_m).query_pairs(LINK_SPACINGS * spacing * floor.cell, output_type="ndarray")
        pairs = pairs[holds_lines(floor, self._nodes_m[pairs[:, 0]], self._nodes_m[pairs[:, 1]])]
        first, second = np.vstack([pairs, pairs[:, ::-1]]).T.astype(np.int32)
        lengths_m = np.hypot(*(self._nodes_m[first] - self._nodes_m[second]).T)
        self._links = csr_array((lengths_m, (first, second)), shape=(len(self._nodes_m),) * 2)
        self._trees: dict[int, tuple[Floats, Ints]] = {}

    def route_m(self, start_m: Floats, goal_m: Floats) -> Floats:
        """With both ends. Each leg runs as far as it can, so it ends a little past its corner."""
        ends_m = np.array([start_m, goal_m], float)
        if holds_line(self._floor, *ends_m.ravel().tolist()):
            return ends_m
        cells = self._floor.cells_at(ends_m)
        node, last = self._owners[cells].tolist()
        onward, nodes = self._tree(last)[1], [node]
        while nodes[-1] != last:
            nodes.append(onward[nodes[-1]])
        first_m, last_m = points_of(self._floor, *cells)
        return _cut_corners(self._floor, np.vstack([start_m, first_m, self._nodes_m[nodes], last_m, goal_m]))

    def tightened_m(self, route_m: Floats) -> Floats:
        for _ in range(4):
            route_m = _cut_corners(self._floor, route_m[::-1].copy())
        return self._bevelled_m(self._bevelled_m(self._bevelled_m(route_m)))

    def distances_m(self, start_m: Floats, points_m: Floats) -> Floats:
        """Exact where the way is straight, and elsewhere too long by up to half a metre a corner."""
        node, owners = (
            self._owners[self._floor.cells_at(start_m)],
            self._owners[self._floor.cells_at(points_m)],
        )
        straight_m = np.hypot(*(points_m - start_m).T)
        seen = holds_lines(self._floor, np.tile(start_m, (len(points_m), 1)), points_m)
        if seen.all():
            return straight_m
        by_nodes_m = self._tree(int(node))[0][owners] + np.hypot(*(points_m - self._nodes_m[owners]).T)
        return np.where(seen, straight_m, np.maximum(by_nodes_m, straight_m))

    def _bevelled_m(self, route_m: Floats) -> Floats:
        """Each corner cut off as deeply as the walls allow."""
        corners_m = route_m[1:-1]
        legs_m = np.array([route_m[:-2], route_m[2:]]) - corners_m
        lengths_m = np.linalg.norm(legs_m, axis=2, keepdims=True) + 1e-12
        legs_m *= lengths_m.min(0) / lengths_m / 2
        shares = np.zeros((len(corners_m), 1))
        for step in 0.5 ** np.arange(1, BISECTIONS + 1):
            shares[holds_lines(self._floor, *(corners_m + (shares + step) * legs_m))] += step
        return np.vstack(
            [route_m[0], np.hstack([*(corners_m + shares * legs_m)]).reshape(-1, 2), route_m[-1]]
        )

    def _tree(self, node: int) -> tuple[Floats, Ints]:
        """From every node, the distance to this one and the next node on the way."""
        if node not in self._trees:
            if len(self._trees) == KEPT_TREES:
                del self._trees[next(iter(self._trees))]
            self._trees[node] = dijkstra(self._links, indices=node, return_predecessors=True)
        return self._trees[node]

    def _bridges_m(self, nodes_m: Floats) -> Floats:
        """Two more nodes wherever the cells of two nodes touch, though the nodes do not see each other."""
        bridges_m = []
        for up, right in ((1, 0), (0, 1)):
            here, there = self._owners, np.roll(self._owners, (-up, -right), (0, 1))
            rows, columns = np.nonzero((here != there) & (here >= 0) & (there >= 0))
            first, second = here[rows, columns], there[rows, columns]
            _, once = np.unique(first * len(nodes_m) + second, return_index=True)
            blind = once[~holds_lines(self._floor, nodes_m[first[once]], nodes_m[second[once]])]
            bridges_m.append(points_of(self._floor, rows[blind], columns[blind]))
            bridges_m.append(points_of(self._floor, rows[blind] + up, columns[blind] + right))
        return np.unique(np.vstack(bridges_m), axis=0)


@compiled
def _share_out(floor: CellMask, rows: Ints, columns: Ints, spacing: float) -> tuple[Ints, Ints]:
    """Each cell that has no owner yet becomes a node, and takes the free cells that it sees within `spacing`.

    Gives every cell's node, or -1, and which of the given cells are nodes.
    """
    owners, nodes = np.full(floor.depth.shape, -1, np.int64), np.empty(len(rows), np.int64)
    count, reach = 0, int(spacing)
    west, south = floor.west + CELL_POINT[0] * floor.cell, floor.south + CELL_POINT[1] * floor.cell
    for index in range(len(rows)):
        row, column = rows[index], columns[index]
        if owners[row, column] >= 0:
            continue
        x, y = west + column * floor.cell, south + row * floor.cell
        for other_row in range(max(row - reach, 0), min(row + reach + 1, owners.shape[0])):
            for other_column in range(max(column - reach, 0), min(column + reach + 1, owners.shape[1])):
                if (
                    owners[other_row, other_column] < 0 < floor.depth[other_row, other_column]
                    and (other_row - row) ** 2 + (other_column - column) ** 2 <= spacing**2
                    and holds_line(
                        floor, x, y, west + other_column * floor.cell, south + other_row * floor.cell
                    )
                ):
                    owners[other_row, other_column] = count
        nodes[count] = index
        count += 1
    return owners, nodes[:count]


@compiled
def _cut_corners(floor: CellMask, route: Floats) -> Floats:
    """From each point, go straight to the farthest point of the route that is in sight."""
    cut, count, passed, last = route.copy(), 1, 0, len(route) - 1
    while passed < last:
        x, y = cut[count - 1, 0], cut[count - 1, 1]
        seen = last
        while seen > passed + 1 and not holds_line(floor, x, y, route[seen, 0], route[seen, 1]):
            seen -= 1
        beyond, share = min(seen + 1, last), 0.0
        east, north = route[beyond, 0] - route[seen, 0], route[beyond, 1] - route[seen, 1]
        for halving in range(BISECTIONS):
            trial = share + 0.5 ** (halving + 1)
            if holds_line(floor, x, y, route[seen, 0] + trial * east, route[seen, 1] + trial * north):
                share = trial
        cut[count, 0], cut[count, 1] = route[seen, 0] + share * east, route[seen, 1] + share * north
        count, passed = count + 1, seen
    return cut[:count]
