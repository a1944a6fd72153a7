"""The RViz configuration of a mission: the job's file in rviz/, with the camera on the mission's area."""

from importlib.resources import files
from pathlib import Path
from typing import Any

import yaml

from coop_search.study.mission import Mission


def write_rviz_configuration(mission: Mission[Any], folder: Path) -> Path:
    name = f"{mission.scenario.job}_search.rviz"
    configuration = yaml.safe_load((files("coop_search.rviz") / name).read_bytes())
    west_m, south_m, east_m, north_m = mission.briefing.bounds_m
    side_m = max(east_m - west_m, north_m - south_m)
    configuration["Visualization Manager"]["Views"]["Current"] |= {
        "Distance": 1.6 * side_m,
        "Near Clip Distance": side_m / 100,
        "Focal Point": {"X": (west_m + east_m) / 2, "Y": (south_m + north_m) / 2, "Z": 0},
    }
    (folder / name).write_text(yaml.safe_dump(configuration))
    return folder / name
