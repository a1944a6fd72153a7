"""The source search's claims, on 100 unseen seeds in each cell."""

from functools import cache

import polars as pl
import pytest

from benchmarks.dhp import time_ratio
from benchmarks.source_search import CELLS, FIGURES, NOISE, ROBOTS, means, study

pytestmark = pytest.mark.acceptance
NOISY = pl.col(NOISE) > 0
NOT_REACHED = pytest.mark.xfail(raises=AssertionError, strict=True, reason="see docs/measurements.md")


@cache
def runs_of(strategy):
    return study(strategy, None, 100)


def pooled(runs):
    return runs.select(**FIGURES).row(0, named=True)


def test_without_noise():
    dhp = pooled(runs_of("dhp").filter(~NOISY))
    assert dhp["success"] >= 0.99
    assert dhp["detour"] <= 1.2
    assert pooled(runs_of("stochastic").filter(~NOISY))["success"] >= 0.9


def test_with_noise():
    runs = runs_of("dhp").filter(NOISY)
    assert pooled(runs)["success"] >= 0.95
    assert means(runs, *CELLS)["success"].min() >= 0.85


def test_dhp_keeps_up_with_bayes():
    assert time_ratio(runs_of("dhp"), runs_of("bayes"))[0] <= 1.1


@NOT_REACHED
def test_large_teams_drive_nearly_straight_in_noise():
    runs = runs_of("dhp").filter(NOISY)
    assert means(runs.filter(pl.col(ROBOTS) >= 4), *CELLS)["detour"].max() <= 1.35


@NOT_REACHED
def test_success_weighted_by_path_length():
    assert pooled(runs_of("dhp"))["spl"] >= max(0.75, 1.25 * pooled(runs_of("stochastic"))["spl"])
