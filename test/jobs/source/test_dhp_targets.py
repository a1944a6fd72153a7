"""What docs/dhp.md claims, on its seeds."""

import pytest

from benchmarks.dhp import lamps, leak, time_ratio, without_foresight

pytestmark = pytest.mark.acceptance


def test_dhp_finds_the_leak_sooner_than_its_rivals(tmp_path):
    pytest.importorskip("torch")
    dhp, greedy = leak("dhp"), leak("dhp", settings=without_foresight(tmp_path / "greedy"))
    for rival in (leak("infotaxis"), greedy):
        assert time_ratio(dhp, rival)[0] <= 0.9
        assert dhp["success"].mean() >= rival["success"].mean()
    assert time_ratio(dhp, leak("infotaxis-space-aware"))[0] <= 1


def test_dhp_keeps_up_with_bayes_under_lamps():
    assert time_ratio(lamps("dhp"), lamps("bayes"))[0] <= 1.1
