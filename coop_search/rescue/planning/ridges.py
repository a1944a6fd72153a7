"""Places along the narrow ridges of a map, such as trails, which a lattice would cut lengthwise."""

import numpy as np
from scipy import ndimage

from coop_search.core.arrays import Floats, Ints
from coop_search.core.compiled import compiled

CONTRAST = 1.35  # of a ridge's swath against the three swaths around it
SPACING, REACH = 1.5, 1.2  # radii: the least between two places, and the most to a cell that one stands for


def ridge_places(rewards: Floats, radius_cells: float) -> Ints:
    """For each cell, the number of the place on a ridge that stands for it, or -1."""
    near = ndimage.gaussian_filter(rewards, radius_cells / 2, truncate=2)
    around = ndimage.uniform_filter(rewards, 2 * round(3 * radius_cells) + 1)
    cells = np.flatnonzero((near > CONTRAST * around) & (near > 1e-9 * near.max()))
    return _claim(cells[np.argsort(-near.flat[cells], kind="stable")], *rewards.shape, radius_cells)


@compiled
def _claim(best_first: Ints, rows: int, columns: int, radius_cells: float) -> Ints:
    owners, away = np.full((rows, columns), -1), np.full((rows, columns), np.inf)
    reach, count = int(SPACING * radius_cells), 0
    for cell in best_first:
        row, column = divmod(cell, columns)
        if away[row, column] < SPACING * radius_cells:
            continue
        for near_row in range(max(row - reach, 0), min(row + reach + 1, rows)):
            for near_column in range(max(column - reach, 0), min(column + reach + 1, columns)):
                distance = np.hypot(near_row - row, near_column - column)
                if distance < away[near_row, near_column]:
                    away[near_row, near_column] = distance
                    owners[near_row, near_column] = count if distance <= REACH * radius_cells else -1
        count += 1
    return owners.ravel()
