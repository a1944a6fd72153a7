"""The best assignment of rows to columns, in which either may stay alone.

This is the Hungarian method by shortest augmenting paths. Importing scipy's would take a sixth of a run's
time, so it is written out, and tests hold it to scipy's.
"""

import math

import numpy as np

from coop_search.core.arrays import Floats, Ints
from coop_search.core.compiled import compiled


@compiled
def assign(gains: Floats) -> Ints:
    """Each row's column, or -1, for the largest sum of gains that uses no column twice.

    Each new row takes a column, whose row takes another, and so on, until the column is free or a row stays
    alone. Dijkstra's search finds the chain that loses least, with prices that keep its steps non-negative.
    """
    rows, columns = gains.shape
    column_of, row_of = np.empty(rows, np.int64), np.empty(columns, np.int64)
    prices, losses, taker = np.empty(columns), np.empty(columns), np.empty(columns, np.int64)
    reached_by = np.empty(columns, np.int64)  # the last new row whose search has settled the column
    for column in range(columns):
        row_of[column], reached_by[column], prices[column] = -1, -1, 0.0

    for new in range(rows):
        for column in range(columns):
            losses[column] = math.inf
        row, row_loss, column_of[new] = new, 0.0, -1
        lone_row, lone_loss = new, 0.0
        while True:
            nearest, least = -1, lone_loss
            for column in range(columns):
                if reached_by[column] != new:
                    loss = row_loss + prices[column] - gains[row, column]
                    if gains[row, column] > 0 and loss < losses[column]:
                        losses[column], taker[column] = loss, row
                    if losses[column] < least:
                        nearest, least = column, losses[column]
            if nearest < 0 or row_of[nearest] < 0:
                break
            row, reached_by[nearest] = row_of[nearest], new
            row_loss = least + gains[row, nearest] - prices[nearest]
            if row_loss < lone_loss:
                lone_row, lone_loss = row, row_loss

        if row != new:
            for column in range(columns):
                if reached_by[column] == new:
                    prices[column] += least - losses[column]
        if nearest < 0:
            nearest, column_of[lone_row] = column_of[lone_row], -1
        while nearest >= 0:
            row = row_of[nearest] = taker[nearest]
            nearest, column_of[row] = column_of[row], nearest
    return column_of
