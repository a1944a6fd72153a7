"""Surveys from tables and from recordings."""

import numpy as np
import pytest
from rosbags.rosbag2 import Writer
from rosbags.typesys import Stores, get_typestore
from typer.testing import CliRunner

from coop_search.cli.app import app
from coop_search.core.errors import InputError
from coop_search.formats.readings_file import read_survey
from coop_search.models.messages import Counts, Illuminance, SignalStrength

ROWS = "0,0,4\n1.5,0,0\n0,2,12\n"


def read(tmp_path, text, message=Counts, **options):
    (tmp_path / "log.csv").write_text(text)
    return read_survey(tmp_path / "log.csv", message, **options)


@pytest.mark.parametrize(
    ("text", "counts", "live_s"),
    [
        ("x,y,counts\n" + ROWS, [4, 0, 12], 1),
        (
            "Survey 3\n\nX (cm);Y (cm);Counts;Live time (ms)\n0;0;4;500,5\n150;0;0;500,5\n0;200;12;500,5\n",
            [4, 0, 12],
            0.5005,
        ),
        ("x,y,counts,Live time (msec)\n" + ROWS.replace("\n", ",250\n"), [4, 0, 12], 0.25),
        ("x,y,CPM\n" + ROWS + "3,3,\n", [4, 0, 12], 60),
        ("x,y,count rate (cps),live_time_s\n" + ROWS.replace("\n", ",10\n"), [40, 0, 120], 10),
    ],
)
def test_tables_as_people_save_them(tmp_path, text, counts, live_s):
    survey = read(tmp_path, text)
    assert survey.places == pytest.approx(np.array([[0, 0], [1.5, 0], [0, 2]]))
    assert (survey.values, survey.exposures_s) == (pytest.approx(counts), pytest.approx(live_s))


@pytest.mark.parametrize(
    ("text", "message", "error"),
    [
        ("x,y,dose\n" + ROWS, Counts, "--column reading=NAME"),
        ("x,y,counts\n" + ROWS + "1,1,0.12\n", Counts, "line 5.*not a whole count"),
        ("x,y,counts\n" + ROWS + "1,1,many\n", Counts, "line 5.*not a number"),
        ("x,y,counts,Live time (ticks)\n" + ROWS.replace("\n", ",250\n"), Counts, "unknown unit"),
        ("x,y,counts\n", Counts, "no readings"),
        ("x,y,counts\n1,1,3\n1,1,4\n", Counts, "fewer than 3 positions"),
        ("x,y,reading\n" + ROWS, SignalStrength, "check --kind"),
        ("x,y,rssi,bssid\n0,0,-50,a\n1,0,-60,b\n", SignalStrength, "several transmitters"),
        ("x,y,lux\n8.001,47.001,3\n8.002,47.001,4\n8.001,47.002,5\n", Illuminance, "look like degrees"),
        ("lon,lat,lux\n8,470,3\n", Illuminance, "not on Earth"),
    ],
)
def test_a_doubtful_table_is_refused(tmp_path, text, message, error):
    with pytest.raises(InputError, match=error):
        read(tmp_path, text, message)


def test_a_runs_recording_reads_as_its_table_does(tmp_path):
    settings = {
        "field.kind": "radiation",
        "team.count": 2,
        "strategy": "gradient",
        "duration_s": 6,
        "step_s": 0.5,
    }
    arguments = [f"--set={key}={value}" for key, value in settings.items()]
    assert (
        CliRunner()
        .invoke(app, ["run", "illumination", "--record", f"--out={tmp_path}", *arguments])
        .exit_code
        == 0
    )
    surveys = [read_survey(tmp_path / name, Counts) for name in ("recording", "readings.csv")]
    bag, table = (
        np.column_stack([each.places, each.values, each.exposures_s])[each.sensors == 1] for each in surveys
    )
    assert bag == pytest.approx(table, abs=1e-5)
    assert (len(bag), bag[0, 3]) == (13, 0.5)
    with pytest.raises(InputError, match="no topic of the type sensor_msgs/msg/Illuminance"):
        read_survey(tmp_path / "recording", Illuminance)


def test_bare_numbers_are_placed_between_the_poses_that_are_chosen(tmp_path):
    store = get_typestore(Stores.ROS2_JAZZY)

    def make(name, *fields):
        package, kind = name.split("/")
        return store.types[f"{package}/msg/{kind}"](*fields)

    def pose(t):
        header = make("std_msgs/Header", make("builtin_interfaces/Time", 500 + t, 0), "map")
        point, turn = (
            make("geometry_msgs/Point", 2.0 * t, 1.0, 0.0),
            make("geometry_msgs/Quaternion", 0, 0, 0, 1),
        )
        return make("geometry_msgs/PoseStamped", header, make("geometry_msgs/Pose", point, turn))

    topics = {topic: [(t, pose(t)) for t in range(7)] for topic in ("/pose", "/goal_pose")}
    topics["/geiger"] = [(t + 0.5, make("std_msgs/Int32", t)) for t in range(0, 10, 2)]
    with Writer(tmp_path / "bag", version=8) as writer:
        for topic, messages in topics.items():
            connection = writer.add_connection(topic, messages[0][1].__msgtype__, typestore=store)
            for time_s, message in messages:
                writer.write(connection, int(1e9 * time_s), store.serialize_cdr(message, message.__msgtype__))
    for options, advice in (({}, "/geiger with --topic"), ({"topics": ["geiger"]}, "--pose-topic")):
        with pytest.raises(InputError, match=advice):
            read_survey(tmp_path / "bag", Counts, **options)
    survey = read_survey(tmp_path / "bag", Counts, topics=["geiger"], pose_topics=["/pose"])
    rows = np.column_stack([survey.places[:, 0], survey.values, survey.exposures_s])
    assert rows.tolist() == [[1, 0, 2], [5, 2, 2], [9, 4, 2], [12, 6, 2]]
