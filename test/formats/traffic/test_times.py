from datetime import UTC, datetime, timedelta, timezone

import numpy as np
import pytest

from coop_search.core.errors import InputError
from coop_search.formats.traffic.settings import TrafficSettings
from coop_search.formats.traffic_file import read_traffic

OFFSETS_S = [0, 50, 60, 75, 130]
MOMENTS = [datetime(2026, 3, 12, 23, 59, tzinfo=UTC) + timedelta(seconds=offset) for offset in OFFSETS_S]
PATTERNS = [
    "%Y-%m-%dT%H:%M:%SZ",
    "%Y-%m-%d %H:%M:%S.%f UTC",
    "%Y/%m/%d %H:%M:%S%z",
    "%d/%m/%Y %H:%M:%S",
    "%m/%d/%y %I:%M:%S %p",
    "%d.%m.%Y %H:%M:%S",
    "%d-%b-%Y %H:%M:%S",
    "%B %d, %Y, %H:%M:%S",
    "%a, %d %b %Y %H:%M:%S GMT",
    "%a %b %d %H:%M:%S %Y",
    "%Y%m%dT%H%M%SZ",
    "%Y%m%d%H%M%S",
    "%H:%M:%S",
    "%A %dth %B %Y %I:%M:%S%p",
    "%d%b%Y %H:%M:%S,%f",
    "%Y-%m-%d %H:%M:%S GMT+1",
]
SPELLINGS = {pattern: lambda moment, pattern=pattern: f"{moment:{pattern}}" for pattern in PATTERNS} | {
    "epoch s": lambda moment: moment.timestamp(),
    "epoch ms": lambda moment: int(moment.timestamp()) * 10**3,
    "epoch us": lambda moment: int(moment.timestamp()) * 10**6,
    "epoch ns": lambda moment: int(moment.timestamp()) * 10**9,
    "serial days": lambda moment: moment.timestamp() / 86_400 + 25_569,
    "mixed zones": lambda moment: moment.astimezone(
        timezone(timedelta(hours=moment.second / 4 - 5))
    ).isoformat(),
    "bare midnight": lambda moment: f"{moment:%Y-%m-%d %H:%M:%S}".removesuffix(" 00:00:00"),
}


def times_of(tmp_path, stamps, header="time", **settings):
    rows = [f"{stamp};{53.41 + index / 1000};-2.91" for index, stamp in enumerate(stamps)]
    (tmp_path / "gps.csv").write_text("\n".join([f"{header};lat;lon", *rows[::-1]]))
    return read_traffic(tmp_path / "gps.csv", TrafficSettings(**settings)).times_s


@pytest.mark.parametrize("name", SPELLINGS)
def test_spellings_of_times_over_midnight(tmp_path, name):
    np.testing.assert_allclose(times_of(tmp_path, map(SPELLINGS[name], MOMENTS)), OFFSETS_S, atol=1e-5)


def test_date_and_time_in_two_columns(tmp_path):
    stamps = [f"{moment:%d/%m/%Y;%H:%M:%S}" for moment in MOMENTS]
    assert times_of(tmp_path, stamps, "Date;Time").tolist() == OFFSETS_S


@pytest.mark.parametrize(("pattern", "order"), [("%y%m%d", "ymd"), ("%d%m%y", None), ("%Y%m%d", None)])
def test_clock_digits_with_a_column_of_dates(tmp_path, pattern, order):
    stamps = [f"{moment:{pattern};%H%M%S}" for moment in MOMENTS]
    assert times_of(tmp_path, stamps, "date;time", time_unit="hhmmss", date_order=order).tolist() == OFFSETS_S
    assert times_of(tmp_path, stamps, "date;time (hhmmss)", date_order=order).tolist() == OFFSETS_S


def test_a_short_year_that_may_come_first_is_asked_about(tmp_path):
    stamps = [f"{moment:%y/%m/%d %H:%M:%S}" for moment in MOMENTS]
    with pytest.raises(InputError, match=r"year first or last.*traffic\.date_order"):
        times_of(tmp_path, stamps)
    assert times_of(tmp_path, stamps, date_order="ymd").tolist() == OFFSETS_S


def test_a_change_of_named_zone_is_refused(tmp_path):
    with pytest.raises(InputError, match="zones CEST and CET"):
        times_of(tmp_path, ["2026-03-29 01:59:50 CET", "2026-03-29 03:00:00 CEST"])


def test_random_moments_read_as_the_standard_library_wrote_them(tmp_path):
    random = np.random.default_rng(0)
    for pattern in ("%Y-%m-%dT%H:%M:%S.%f%z", "%d/%m/%Y %I:%M:%S.%f %p %z", "%a %d %B %y %H:%M:%S.%f %z"):
        moments_s = np.sort(random.integers(1.6e12, 1.9e12, 200)) / 1000
        zones = (timezone(timedelta(minutes=15 * int(each))) for each in random.integers(-48, 56, 200))
        stamps = [f"{moment:{pattern}}" for moment in map(datetime.fromtimestamp, moments_s, zones)]
        np.testing.assert_allclose(times_of(tmp_path, stamps), moments_s - moments_s[0], rtol=0, atol=1e-5)


def test_sumo_clock_with_days(tmp_path):
    assert times_of(tmp_path, ["23:59:50", "24:00:00", "1:00:00:10.50"]).tolist() == [0, 10, 20.5]


def test_day_and_month_are_in_doubt_only_if_it_matters(tmp_path):
    assert times_of(tmp_path, ["01/02/2026 10:00", "01/02/2026 10:01"]).tolist() == [0, 60]
    two_days = ["01/02/2026 23:59", "02/02/2026 00:00"]
    with pytest.raises(InputError, match=r"day first or month first.*traffic\.date_order"):
        times_of(tmp_path, two_days)
    assert times_of(tmp_path, two_days, date_order="dmy").tolist() == [0, 60]
    assert times_of(tmp_path, two_days, date_order="mdy").tolist() == [0, 30 * 86_400 + 60]


@pytest.mark.parametrize("stamp", ["2026-02-30 10:00:00", "noon", "57:02.5", "2026-01-01 10:61:00"])
def test_what_is_no_time_is_refused_by_line(tmp_path, stamp):
    with pytest.raises(InputError, match="line 2: column time"):
        times_of(tmp_path, ["2026-01-01 10:00:00", stamp])
