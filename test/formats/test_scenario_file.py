import pytest

from coop_search.core.errors import InputError
from coop_search.formats.scenario_file import parse_override
from coop_search.jobs.loading import open_mission

CLEAN = """\
strategy: heatmap
seed: 10
duration_s: 120.5
world:
  kind: camps
area:
  size_m: 3000
team:
  vehicles:
    - speed_mps: 22.5
"""


@pytest.fixture
def scenario_of(tmp_path):
    def call(content, *sets):
        (tmp_path / "town.yaml").write_bytes(content.encode() if isinstance(content, str) else content)
        return open_mission(tmp_path / "town.yaml", dict(map(parse_override, sets))).scenario

    return call


SAME_AS_CLEAN = {
    "mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "UTF-16": CLEAN.encode("utf-16"),
    "capitals": "JOB: UAV\n" + CLEAN.upper(),
    "hyphens": CLEAN.replace("_", "-"),
    "decimal commas": CLEAN.replace(".", ","),
    "dotted keys": CLEAN.replace(":\n  kind", ".kind").replace("  vehicles:\n    - ", "  vehicles.0."),
    "leading zero": CLEAN.replace("10", "010"),
    "quotes and exponents": CLEAN.replace("10", '"10"').replace("3000", "3e3"),
    "empty section": CLEAN + "sensor:\n  # radius_m: 300\n",
    "document marks": f"---\n{CLEAN}---\n",
}


@pytest.mark.parametrize("name", SAME_AS_CLEAN)
def test_yaml_as_people_save_it(scenario_of, name):
    scenario = scenario_of(SAME_AS_CLEAN[name])
    assert scenario == scenario_of(CLEAN)
    assert (scenario.seed, scenario.duration_s, scenario.team.vehicles[0].speed_mps) == (10, 120.5, 22.5)


BOMB = "a0: &a0 [1, 1]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1},' * 9}]\n" for n in range(1, 12))
REFUSALS = {
    "line 11: sensor.radius: is not a setting; did you mean sensor.radius_m": CLEAN + "sensor: {radius: 3}",
    "line 10: team.vehicles.0.speed_mps: cannot be 'fast': .* number": CLEAN.replace("22.5", "fast"),
    "line 3: duration_s: cannot be '1,500'": CLEAN.replace("120.5", "1,500"),
    "line 2: seed: cannot be True": CLEAN.replace("10", "yes"),
    "line 11: seed: is written twice": CLEAN + "Seed: 3",
    "line 11: sensor: is a section": CLEAN + "sensor: 300",
    "line 5: world.kind: cannot be 'moon'.*'camps'": CLEAN.replace("camps", "moon"),
    "area.origin.longitude_deg: is missing": "area.origin.latitude_deg: 5",
    "area.origin.projection: .* not a projection in metres": (
        "area.origin: {latitude_deg: 5, longitude_deg: 5, projection: 'EPSG:4326'}"
    ),
    "line 5: .* indent with spaces": CLEAN.replace("  kind", "\tkind"),
    "holds no settings": "# nothing yet\n",
    "several documents": f"{CLEAN}---\n{CLEAN}",
    "python/name": "seed: !!python/name:os.getcwd",
    "over 500,000 values": BOMB,
}


@pytest.mark.parametrize("message", REFUSALS)
def test_refusals_name_the_place_the_key_and_the_fix(scenario_of, message):
    with pytest.raises(InputError, match=rf"town\.yaml.*{message}"):
        scenario_of(REFUSALS[message])


def test_overrides_reach_into_lists_and_replace_the_area(scenario_of):
    triangle = "area.polygons_m=[[[[0, 0], [4000, 0], [0, 4000]]]]"
    scenario = scenario_of(CLEAN, "Team.Vehicles.1.speed_mps=40", triangle)
    assert [vehicle.speed_mps for vehicle in scenario.team.vehicles] == [22.5, 40]
    assert scenario.area.size_m is None
    with pytest.raises(InputError, match="both give the area"):
        scenario_of(CLEAN, triangle, "area.size_m=2000")


def test_a_file_is_found_beside_its_scenario(scenario_of, tmp_path):
    (tmp_path / "cars.csv").write_text("t,id,x,y\n0,a,500,500\n9,a,590,500\n")
    assert scenario_of("Traffic:\n  File: cars.csv\n").traffic.file == tmp_path / "cars.csv"


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ("team.cuont=3", ["team.cuont", "did you mean team.count?"]),
        ("team.count=many", ["team.count", "valid integer"]),
        ("sensor.radius_m=-5", ["sensor.radius_m", "greater than or equal to 3"]),
        ("grid.cell_m=1", ["grid.cell_m", "use cells of 5 m or more"]),
    ],
)
def test_a_bad_setting_exits_2_with_one_line(cli, tmp_path, setting, words):
    done = cli("run", "sparse", "--set", setting)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert all(word in done.stderr for word in words)
    assert not list(tmp_path.iterdir())
