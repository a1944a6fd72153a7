"""Files of readings: a table, or a rosbag2."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from coop_search.core.errors import InputError
from coop_search.formats.readings.survey import Survey
from coop_search.formats.streams import open_bytes, reading
from coop_search.models.messages import Measurement

MAX_TABLE_BYTES, MAX_RECORDING_BYTES = 500_000_000, 10**12


def read_survey(
    path: Path,
    message: type[Measurement],
    columns: Mapping[str, str] | None = None,
    topics: Sequence[str] = (),
    pose_topics: Sequence[str] = (),
) -> Survey:
    """In metres. `columns` names a table's columns by role, and the topics are a recording's."""
    is_recording = path.is_dir() or path.suffix in (".mcap", ".db3")
    with reading(path, MAX_RECORDING_BYTES if is_recording else MAX_TABLE_BYTES):
        if columns if is_recording else topics or pose_topics:
            raise InputError(
                "--column is for a table, and --topic and --pose-topic are for a rosbag2; drop it"
            )
        if is_recording:
            from coop_search.formats.readings.recording import read_recording

            if path.is_dir() and not (path / "metadata.yaml").exists():
                raise InputError(
                    "has no metadata.yaml; give a rosbag2's folder, or a table such as readings.csv"
                )
            survey = read_recording(path, message, topics, pose_topics)
        else:
            from coop_search.formats.readings.table import read_table

            with open_bytes(path) as file:
                survey = read_table(file, message, columns or {})
        survey = survey.checked(message)
    return replace(survey, notes=tuple(f"{path}: {note}" for note in survey.notes))
