import gzip
import random
import resource
import subprocess
import sys

import numpy as np
import polars as pl
import pyproj
import pytest

from coop_search.core.errors import InputError
from coop_search.formats import traffic_file
from coop_search.formats.traffic import delimited, fcd_xml, fixes
from coop_search.formats.traffic.recorded import Traffic
from coop_search.formats.traffic.settings import TrafficSettings
from coop_search.formats.traffic.writer import write_traffic
from coop_search.formats.traffic_file import read_traffic
from coop_search.models.site.settings import Origin

FIXES = [
    (600 + step / 2, name, 1234.5 + 7.25 * step + 40 * index, -900.25 + step)
    for step in range(30)
    for index, name in enumerate("abc")
]
ROWS = [f"{t:.2f},{name},{x:.2f},{y:.2f}" for t, name, x, y in FIXES]
CLEAN = "\n".join(["time,id,x,y", *ROWS, ""])


def as_xml(fixes, comment="", line='<vehicle id="{}" x="{}" y="{}"/>'):
    steps = {}
    for t, *fix in fixes:
        steps.setdefault(t, []).append(line.format(*fix))
    body = "".join(
        f'<timestep time="{t}">\n' + "\n".join(lines) + "\n</timestep>\n" for t, lines in steps.items()
    )
    return f'<?xml version="1.0"?>\n<!-- {comment} -->\n<fcd-export>\n{body}</fcd-export>\n'


@pytest.fixture
def read(tmp_path):
    def call(content, **settings):
        path = tmp_path / "traffic.dat"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_traffic(path, TrafficSettings(**settings))

    return call


def assert_clean(traffic):
    expected = sorted(FIXES, key=lambda fix: fix[1])
    assert traffic.vehicles.tolist() == ["abc".index(fix[1]) for fix in expected]
    assert traffic.times_s.tolist() == [fix[0] - 600 for fix in expected]
    np.testing.assert_allclose(traffic.positions_m, [fix[2:] for fix in expected], atol=1e-9)


def table(header, row):
    return "\n".join([header, *(row(*fix) for fix in FIXES)])


SAME_AS_CLEAN = {
    "clean": CLEAN,
    "mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last newline": CLEAN.strip(),
    "gzip": gzip.compress(CLEAN.encode()),
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": CLEAN.replace(",", "   "),
    "padded": CLEAN.replace(",", " , "),
    "title rows": "Fleet export, time zone UTC\n\nsep=,\n" + CLEAN,
    "Windows-1252 title": "Straße\n".encode("cp1252") + CLEAN.encode(),
    "capitals and units": CLEAN.replace("time,id,x,y", "Time (s),Vehicle ID,X [m],Y [m]"),
    "empty rows and steps": CLEAN.replace("\n601.00,a", "\n\n,,,\n600.75,,,\n601.00,a"),
    "total row": CLEAN + "Total,,1.0,2.0\n",
    "trailing separators": "time,id,x,y\n" + "".join(f"{row},\n" for row in ROWS),
    "shuffled": "\n".join(["time,id,x,y", *random.Random(1).sample(ROWS, len(ROWS))]),
    "pasted twice": CLEAN + CLEAN,
    "thousands": table("y,x,id,t", lambda t, name, x, y: f'{y},"{x:,}",{name},{t}'),
    "kilometres and ms": table(
        "t_ms,id,x_km,y_km", lambda t, name, x, y: f"{t * 1e3},{name},{x / 1e3},{y / 1e3}"
    ),
    "row numbers": table("id,vehicle_id,t,x,y", lambda t, name, x, y: f"{t}{name},{name},{t},{x},{y}"),
    "agreeing times": table("timestamp,t,id,x,y", lambda t, name, x, y: f"{1.7e9 + t},{t},{name},{x},{y}"),
    "lines in a field": table("t,id,note,x,y", lambda t, name, x, y: f'{t},{name},"one\ntwo",{x},{y}'),
    "xml": as_xml(FIXES),
    "xml gzip": gzip.compress(as_xml(FIXES).encode()),
    "xml UTF-16": as_xml(FIXES).encode("utf-16"),
    "xml on one line": as_xml(FIXES).replace("\n", ""),
    "xml reordered": as_xml(FIXES, line="<vehicle y='{2}' id='{0}' x='{1}'></vehicle>"),
    "xml clock times": as_xml([(f"1:00:{t // 60:02.0f}:{t % 60:05.2f}", *fix) for t, *fix in FIXES]),
    "xml late start": as_xml(FIXES).replace("<fcd-export>", '<fcd-export><timestep time="0"/>'),
    "xml comment": as_xml(FIXES).replace(
        "</fcd", f"<!--\n{as_xml(FIXES[::-1]).partition('export>')[2]}--></fcd"
    ),
}


@pytest.mark.parametrize("name", SAME_AS_CLEAN)
def test_a_file_as_people_save_it_reads_like_the_clean_one(read, name):
    assert_clean(read(SAME_AS_CLEAN[name]))


@pytest.mark.parametrize("name", [name for name in SAME_AS_CLEAN if "xml" in name or "lines" in name])
def test_chunk_edges_change_nothing(read, monkeypatch, name):
    monkeypatch.setattr(fcd_xml, "CHUNK_BYTES", 300)
    monkeypatch.setattr(fcd_xml, "SPEEDS_KEPT", 1)
    monkeypatch.setattr(delimited, "CHUNK_CHARACTERS", 300)
    monkeypatch.setattr(delimited, "TITLE_LINES", 2)
    assert_clean(read(SAME_AS_CLEAN[name]))


def test_an_error_after_quickly_read_steps_names_its_line(read, monkeypatch):
    monkeypatch.setattr(fcd_xml, "CHUNK_BYTES", 300)
    monkeypatch.setattr(fcd_xml, "SPEEDS_KEPT", 1)
    text = as_xml([*FIXES[:80], (FIXES[80][0], "c", "east", 1), *FIXES[81:]])
    line = text[: text.index("east")].count("\n") + 1
    with pytest.raises(InputError, match=f"line {line}: .*east"):
        read(text)


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_parquet_with_typed_times(read, tmp_path, pack):
    frame = pl.DataFrame(FIXES, ["Timestamp", "ID", "x", "y"], orient="row")
    stamps = (pl.col("Timestamp") * 1000 + 1.7e12).cast(pl.Int64).cast(pl.Datetime("ms", "Europe/Paris"))
    frame.with_columns(stamps).write_parquet(tmp_path / "made")
    assert_clean(read(pack((tmp_path / "made").read_bytes())))


REFUSALS = {
    "is empty": "",
    "holds no positions": "time,id,x,y\n0,,,\n",
    "no header row": "\n".join(ROWS),
    "no time column": "id,x,y\na,1000,2000\n",
    "line 3: column x holds 'far'": "time,id,x,y\n0,a,1000,2\n1,a,far,2\n",
    "line 2: column time holds '#REF!'": CLEAN.replace("600.00", "#REF!", 1),
    "line 2: column y holds nothing": "time,id,x,y\n0,a,1000,\n",
    "line 2: column id holds nothing": "time,id,x,y\n0,,1000,2\n",
    "line 2: has more fields": "time,id,x,y\n0,a,1000,5,2,5\n",
    "line 91: stops partway": CLEAN[:-10],
    "line 91: stops partway, so": CLEAN.replace(".25\n", ".20\n")[:-5],
    "cut short or damaged .no element": as_xml(FIXES)[:-14],
    "cut short or damaged .Compressed": gzip.compress(CLEAN.encode())[:-30],
    "cut short or damaged": b"PAR1" + bytes(100),
    "not UTF-8": CLEAN.encode("utf-16"),
    "workbook": b"PK\3\4" + bytes(100),
    "is <net> XML": "<net/>",
    "line 5: has no 'y'": as_xml(FIXES, line='<vehicle id="{}" x="{}"/>'),
    "not a finite number": as_xml([(0, "a", "nan", 1)]),
    "two places at one time": table("t,x,y", lambda t, name, x, y: f"{t},{x},{y}"),
    "fleet could be one": table("t,fleet,x,y", lambda t, name, x, y: f"{t},{name},{x},{y}"),
    "id in column id or bus": table("t,id,bus,x,y", lambda t, name, x, y: f"{t},{name},{t // 5},{x},{y}"),
    "time in column t or time": table("t,time,id,x,y", lambda t, name, x, y: f"{t},{2 * t},{name},{x},{y}"),
    "traffic.decimal_mark": "t;id;x;y\n0;a;1,234;2,500\n1;a;1,240;2,500\n",
    "traffic.coordinates=degrees": "t,id,x,y\n0,a,8.5401,47.3\n1,a,8.5402,47.3\n",
    "are swapped": "t,id,lat,lon\n0,a,-118.6,34.2\n1,a,-118.6,34.2\n",
    "usually move at 5,000 m/s": "t,id,x,y\n0,a,0,900\n1,a,5000,900\n",
}


@pytest.mark.parametrize("cause", REFUSALS)
def test_refusals_name_the_file_and_the_cause(read, cause):
    with pytest.raises(InputError, match=rf"traffic\.dat: .*{cause}"):
        read(REFUSALS[cause])


def test_the_option_that_a_refusal_names_settles_it(read):
    assert_clean(read(REFUSALS["fleet could be one"], columns={"id": "Fleet"}))
    assert_clean(read(REFUSALS["id in column id or bus"], columns={"id": "id"}))
    assert_clean(read(REFUSALS["time in column t or time"], columns={"time": "t"}))
    assert read(REFUSALS["traffic.decimal_mark"], decimal_mark="point").positions_m[0].tolist() == [
        1234,
        2500,
    ]
    small = REFUSALS["traffic.coordinates=degrees"]
    assert read(small, coordinates="metres").positions_m[0].tolist() == [8.5401, 47.3]
    assert read(small, coordinates="degrees").origin == Origin(latitude_deg=47.3, longitude_deg=8.54)


GEO = '<fcd-output value="a.xml"/><fcd-output.geo value="true"/>'


@pytest.mark.parametrize(
    ("stride", "comment", "speed", "degrees"),
    [
        (1e-4, GEO, "", True),
        (1e-4, "", 'speed="7.5"', True),
        (1e-4, '<fcd-output value="a.xml"/>', "", False),
        (2.0, "", "", False),
        (2.0, GEO, 'speed="2"', False),  # SUMO ignores the option on a network with no projection
    ],
)
def test_small_coordinates_are_what_the_file_says(read, stride, comment, speed, degrees):
    fixes = [(t, "a", 8.5 + stride * t, 47.3) for t in range(9)]
    traffic = read(as_xml(fixes, comment, f'<vehicle id="{{}}" x="{{}}" y="{{}}" {speed}/>'))
    expected_m = pyproj.Geod(ellps="WGS84").inv(8.5, 47.3, 8.5 + stride, 47.3)[2] if degrees else stride
    assert traffic.positions_m[1, 0] - traffic.positions_m[0, 0] == pytest.approx(expected_m, rel=1e-4)
    assert (traffic.origin is not None) == degrees


def test_gps_across_the_date_line_with_a_fix_at_null_island(read):
    traffic = read("t,lon,lat\n0,0,0\n1,179.9999,-16.8\n3,-179.9999,-16.8\n")
    assert traffic.times_s.tolist() == [0, 2]
    np.testing.assert_allclose(traffic.positions_m, [[-10.66, 0], [10.66, 0]], atol=0.01)


def test_persons_in_columns_of_their_own_are_targets_unless_they_ride(read):
    header = "timestep_time;vehicle_id;vehicle_x;vehicle_y;person_id;person_x;person_y\n"
    traffic = read(header + "0;a;500;600;;;\n0;;;;rider;500;600\n0;;;;a;700;800\n")
    assert (traffic.vehicles.tolist(), traffic.positions_m.tolist()) == ([0, 1], [[500, 600], [700, 800]])


@pytest.mark.parametrize("ending", [".csv", ".csv.gz", ".xml", ".XML.gz", ".parquet", ".npz"])
def test_every_written_form_keeps_fixes_roads_and_place(tmp_path, ending):
    points_m = np.random.default_rng(0).integers(0, 500, (36, 2)) / 10  # small enough to pass for degrees
    origin = Origin(latitude_deg=44.5, longitude_deg=11.3, projection="EPSG:32632")
    made = Traffic(np.repeat(np.arange(12), 3), np.tile([0.0, 1, 2], 12), points_m, (points_m[:4],), origin)
    write_traffic(made, tmp_path / f"town{ending}")
    back = read_traffic(tmp_path / f"town{ending}")
    assert back.origin == origin
    for name in ("vehicles", "times_s", "positions_m", "roads_m"):
        np.testing.assert_allclose(getattr(back, name), getattr(made, name))


@pytest.mark.parametrize("content", [CLEAN, as_xml(FIXES)], ids=["csv", "xml"])
@pytest.mark.parametrize(
    ("module", "limit"), [(fixes, "FIXES"), (fixes, "VEHICLES"), (traffic_file, "FILE_BYTES")]
)
def test_limits(read, monkeypatch, content, module, limit):
    monkeypatch.setattr(module, f"MAX_{limit}", 2)
    with pytest.raises(InputError, match="limit"):
        read(content)


@pytest.mark.acceptance
@pytest.mark.parametrize(("size", "cause"), [(17e9, "bytes, and the limit"), (4e9, "100,000,000 fixes")])
def test_a_file_past_a_limit_is_refused_under_a_memory_cap(tmp_path, size, cause):
    with (tmp_path / "huge.csv").open("w") as file:
        file.write("time,id,x,y\n" + "".join(f"{t},a,1000.5,2000.5\n" for t in range(2_000_000)))
        file.truncate(int(size))
    done = subprocess.run(
        [sys.executable, "-m", "coop_search", "run", "chatsworth", "--traffic", tmp_path / "huge.csv"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (10**9, 10**9)),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 2
    assert cause in done.stderr


def test_the_three_forms_of_one_real_minute_agree_within_a_metre(shared_data):
    first, *others = map(read_traffic, sorted(shared_data.glob("traffic/chatsworth_minute*")))
    assert len(others) == 2
    for other in others:
        assert np.array_equal(other.times_s, first.times_s)
        assert np.linalg.norm(other.positions_m - first.positions_m, axis=1).max() < 1


def test_real_buses_are_told_apart_by_the_id_that_repeats(shared_data):
    path = shared_data / "traffic/liverpool_bus_route14.csv"
    counts = pl.read_csv(path)["vehicle_id"].value_counts()["count"]
    assert sorted(np.bincount(read_traffic(path).vehicles)) == sorted(counts)
