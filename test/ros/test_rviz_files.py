from pathlib import Path

import pytest

from coop_search.jobs.loading import open_mission
from coop_search.ros.views.configuration import rviz_configuration


@pytest.mark.parametrize(
    ("scenario", "job"), [("chatsworth", "uav"), ("hiker", "find"), ("illumination", "source")]
)
def test_the_files_for_watching_from_elsewhere_are_those_of_the_bundled_scenes(scenario, job):
    stored = Path(__file__).parents[2] / "rviz" / f"{job}_search.rviz"
    assert stored.read_text() == rviz_configuration(open_mission(scenario).recorder().scene)
