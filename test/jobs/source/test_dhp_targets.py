"""What docs/measurements.md claims, on its seeds."""

from functools import cache

import pytest

from benchmarks.dhp import GREEDY_RUNS, leak, time_ratio, without_foresight

pytestmark = pytest.mark.acceptance


runs_of = cache(leak)


def test_dhp_finds_the_leak_sooner_than_infotaxis():
    assert time_ratio(runs_of("dhp"), runs_of("infotaxis"))[0] <= 0.9
    assert runs_of("dhp")["success"].mean() >= 0.98


def test_its_critic_does_the_work(tmp_path):
    pytest.importorskip("torch")
    greedy = leak("dhp", settings=without_foresight(tmp_path / "greedy"), runs=GREEDY_RUNS)
    assert time_ratio(runs_of("dhp"), greedy)[0] <= 0.9


@pytest.mark.xfail(raises=AssertionError, strict=True, reason="see docs/measurements.md")
def test_it_is_no_slower_than_space_aware_infotaxis():
    assert time_ratio(runs_of("dhp"), runs_of("infotaxis-space-aware"))[0] <= 1
