"""Recognising the files of the first release, which kept no record of what it wrote."""

import re
from collections.abc import Collection
from pathlib import Path

PNG = rb"\x89PNG"
HEAD_BYTES = 4096

# By kind of output: each command's files, and how they begin. None counts without the first.
BEGINNINGS: dict[str, list[dict[str, bytes]]] = {
    "results": [
        {
            "summary.json": rb'\{\s+"format": 1,\s+"scenario": ',
            "scenario.yaml": rb"format: 1\s+job: \w+\s+name: ",
            "vehicles.csv": rb"t,vehicle,x,y,heading\s",
            "map.csv": rb"x,y,density\b",
            "run.png": PNG + rb".*Matplotlib",
            "frames.npz": rb"PK.*format\.npy",
            "results.geojson": rb'\{"type": "FeatureCollection", "name": .*"format": 1,',
            "replay.html": rb'<!doctype html>.*content="coop_search"',
            "replay.gif": rb"GIF89a",
            "recording/metadata.yaml": rb"rosbag2_bagfile_information:.*ros_distro: rosbags",
            "recording/recording.mcap": rb"\x89MCAP.*rosbags-",
        },
        {
            "study.sqlite": rb"SQLite format 3.*CREATE TABLE manifest",
            "study.sqlite-journal": rb"",
            "runs.csv": rb"strategy,seed,",
            "report.html": rb"<!DOCTYPE html>\n<html",
        },
    ],
    "training": [{"dhp_weights.npz": rb"PK.*format\.npy", "learning.png": PNG + rb".*Matplotlib"}],
    "tables": [{"tables.md": rb"## Table I: Chatsworth"}],
}


def format_1_files(folder: Path, kind: str, recorded: Collection[str]) -> list[str]:
    """Those that are not `recorded`, but look like ours. A user may have edited them."""

    def looks_ours(name: str, beginning: bytes) -> bool:
        if name in recorded or not (folder / name).is_file():
            return False
        with (folder / name).open("rb") as file:
            return bool(re.match(beginning, file.read(HEAD_BYTES), re.DOTALL))

    return [
        name
        for files in BEGINNINGS.get(kind, [])
        if looks_ours(*next(iter(files.items())))
        for name, beginning in files.items()
        if looks_ours(name, beginning)
    ]
