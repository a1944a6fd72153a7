"""The parts of a launch that need no ROS."""

import pytest

from coop_search.core.errors import InputError
from coop_search.jobs.loading import open_mission
from coop_search.ros.launch_arguments import likely_typos, options_of, with_arguments
from coop_search.ros.launch_choices import LaunchChoices
from coop_search.ros.rviz_file import check_rviz_file, write_rviz_file


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("choose another --out, or add --overwrite", "choose another out:=, or add overwrite:=true"),
        ("give --traffic FILE", "give traffic:=FILE"),
        ("with --area or not", "with area:= or not"),
        ("add --allow-code (in Python)", "add allow_code:=true (in Python)"),
        ("with --set traffic.time_unit=d (or h)", "with set:=traffic.time_unit=d (or h)"),
        ("add --rviz-config /a/view.rviz", "add rviz_config:=/a/view.rviz"),
        ("Invalid value for '--seed'", "Invalid value for 'seed:='"),
        ("`coop-search traffic --duration`", None),
        ("a/--out and --out/b and --out.csv and --outer", None),
    ],
)
def test_messages_name_options_as_ros2_launch_takes_them(message, expected):
    assert with_arguments(message) == (expected or message)


def test_arguments_become_options():
    arguments = {"set": "a=[1, [2, 3]] b='c d' e=1", "rviz": "False", "allow_code": "1", "seed": ""}
    assert options_of(arguments) == [
        "--set=a=[1, [2, 3]]",
        "--set=b=c d",
        "--set=e=1",
        "--allow-code",
        "--no-rviz",
    ]
    with pytest.raises(InputError, match="quote is not closed"):
        options_of({"set": "name=it's"})


def test_a_file_that_the_user_has_saved_in_rviz_is_never_replaced(tmp_path):
    write_rviz_file(tmp_path, "first")
    file = write_rviz_file(tmp_path, "second")
    assert [each.read_text() for each in tmp_path.glob("*.rviz")] == ["second"]
    with pytest.raises(InputError, match="not a file that RViz has saved"):
        check_rviz_file(file)
    file.write_text("Visualization Manager: {}")
    assert write_rviz_file(tmp_path, "third").read_text() == "third"
    check_rviz_file(file)


@pytest.mark.parametrize(("scenario", "lasts_s"), [("illumination", 45), ("leak", 170), ("hiker", 7200)])
def test_in_rviz_a_mission_is_neither_too_short_nor_too_long_to_watch(scenario, lasts_s):
    mission = open_mission(scenario)
    assert 20 <= lasts_s / float(LaunchChoices(rviz=True).speed_for(mission)) <= 300
    assert LaunchChoices(rviz=False).speed_for(mission) == "10"
    assert LaunchChoices(rviz=True, speed="7").speed_for(mission) == "7"
    assert LaunchChoices("rehearsal", rviz=True).speed_for(mission) == "1"


def test_a_misspelt_launch_argument_is_named_and_a_parents_own_is_not():
    assert likely_typos(["speed", "sped", "use_sim_time", "world"]) == [
        "ignoring sped:=; did you mean speed:=?"
    ]
