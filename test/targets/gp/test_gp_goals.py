"""`gp` against `uniform`, on the 100 seeds of docs/measurements.md."""

import pytest

import coop_search

pytestmark = pytest.mark.acceptance


@pytest.fixture(scope="module", params=["bundled", "reference"])
def ratio(request, shared_data):
    traffic = (
        {"traffic.file": shared_data / "traffic/chatsworth.csv.gz"} if request.param == "reference" else {}
    )
    runs = coop_search.load("chatsworth").change(traffic).compare(["gp", "uniform"], 100)
    return lambda figure: (
        runs.filter(strategy="gp")[figure].mean() / runs.filter(strategy="uniform")[figure].mean()
    )


def test_it_sees_more_and_maps_better(ratio):
    assert ratio("seen_fraction") > 1.05
    assert ratio("raw_map_rmse") < 0.97


@pytest.mark.xfail(raises=AssertionError, strict=True, reason="see docs/measurements.md")
def test_it_gains_nearly_as_much_as_in_the_paper(ratio):
    assert ratio("seen_fraction") >= 1.15
    assert ratio("raw_map_rmse") <= 0.93
