"""Made-up hills with woods, streams and trails, which meet at (0, 0). They are no real place."""

from functools import cache
from typing import NamedTuple

import numpy as np
from scipy import ndimage, sparse
from scipy.sparse.csgraph import dijkstra

from coop_search.core.arrays import Floats
from coop_search.models.site.terrain import Raster, Terrain
from coop_search.models.subject.features import Features

SEED = 7
POST_M, POSTS = 60.0, 121
RELIEF_M = 45.0  # the standard deviation of the heights
HILL_M, WOOD_M = 480.0, 300.0  # the scales of hills and of woods
DENSEST_COVER = 0.45
TRAILS, SIDE_TRAILS, STREAMS, HUTS = 5, 7, 7, 6
HUT = 8.0 * np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)])
CORNER_M = -POST_M * (POSTS // 2)


class Landscape(NamedTuple):
    """The ground, and what a map of it shows."""

    terrain: Terrain
    features: Features


@cache
def hills() -> Landscape:
    random = np.random.default_rng(SEED)

    def noise(scale_m: float) -> Floats:
        values = ndimage.gaussian_filter(
            random.standard_normal((POSTS, POSTS)), scale_m / POST_M, mode="wrap"
        )
        return values / values.std()

    heights_m = 600 + RELIEF_M * (noise(HILL_M) + 0.08 * noise(HILL_M / 3))
    ground = Raster(CORNER_M, CORNER_M, POST_M, heights_m)
    cover = ground._replace(values=DENSEST_COVER * np.clip(noise(WOOD_M) + 0.3, 0, 1))
    slopes, roughness = np.hypot(*np.gradient(heights_m, POST_M)), np.exp(0.5 * noise(2 * POST_M))
    walking = _lattice((1 + 8 * slopes) * roughness)
    flowing = _lattice(
        np.exp(2 * (heights_m - ndimage.gaussian_filter(heights_m, 10)) / RELIEF_M) * roughness
    )

    angles = 2 * np.pi * (np.arange(TRAILS) + random.uniform(0, 0.6, TRAILS)) / TRAILS
    ends = POSTS // 2 * (1 + np.column_stack([np.sin(angles), np.cos(angles)]))
    trails = _cheapest(walking, [POSTS**2 // 2], (ends.round() @ (POSTS, 1)).astype(int).tolist())
    trails += _cheapest(
        walking, np.concatenate(trails).tolist(), random.integers(POSTS**2, size=SIDE_TRAILS).tolist()
    )
    edges = np.flatnonzero(np.pad(np.zeros((POSTS - 2, POSTS - 2)), 1, constant_values=1)).tolist()
    springs = (random.integers(POSTS // 4, 3 * POSTS // 4, (STREAMS, 2)) @ (POSTS, 1)).tolist()
    huts_m = _points_m(random.choice(np.concatenate(trails), HUTS))
    features = {
        "path": list(map(_line_m, trails)),
        "stream": list(map(_line_m, _cheapest(flowing, edges, springs))),
        "building": list(huts_m[:, None] + HUT),
    }
    return Landscape(Terrain(ground._replace(max_slope=ground.steepest_slope()), cover), features)


def _lattice(costs: Floats) -> sparse.csr_array:
    """Each post joined to its eight neighbours."""
    posts = np.arange(POSTS**2).reshape(POSTS, POSTS)
    starts = [posts[:, :-1], posts[:-1], posts[:-1, :-1], posts[:-1, 1:]]
    steps = [(1, 1.0), (POSTS, 1.0), (POSTS + 1, 2**0.5), (POSTS - 1, 2**0.5)]
    first = np.concatenate([each.ravel() for each in starts])
    offsets, lengths = np.repeat(steps, [each.size for each in starts], axis=0).T
    second = first + offsets.astype(int)
    return sparse.csr_array(
        (lengths * (costs.flat[first] + costs.flat[second]), (first, second)), (POSTS**2,) * 2
    )


def _cheapest(lattice: sparse.csr_array, sources: list[int], ends: list[int]) -> list[list[int]]:
    """The posts from each end to the nearest source."""
    previous = dijkstra(lattice, False, sources, return_predecessors=True, min_only=True)[1].tolist()
    routes = [[end] for end in ends]
    for route in routes:
        while previous[route[-1]] >= 0:
            route.append(previous[route[-1]])
    return [route for route in routes if len(route) > 1]


def _points_m(posts: Floats | list[int]) -> Floats:
    return CORNER_M + POST_M * np.column_stack(np.divmod(posts, POSTS)[::-1])


def _line_m(posts: list[int]) -> Floats:
    points_m = _points_m(posts)
    points_m[1:-1] = ndimage.uniform_filter1d(points_m, 3, axis=0)[1:-1]
    return points_m
