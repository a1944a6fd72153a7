"""A run's results in their output folder, for every way of running."""

from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from coop_search.formats.frames_file import FRAMES
from coop_search.formats.order_log import ORDERS
from coop_search.formats.output import Output, claim, new_default_folder
from coop_search.formats.results import RECORDING_FILES, SCENARIO, describe_results, read_summary
from coop_search.formats.scenario_file import write_scenario
from coop_search.jobs.mission import MISSION_NOTES, Mission
from coop_search.jobs.recorder import Recorder

PICTURE = "run.png"
MISSIONS = "missions"
# Checked before the run, to save a wait. Any other file is as safe, but is checked only when it is written.
USUAL_FILES = ("summary.json", SCENARIO, "vehicles.csv", PICTURE, FRAMES, ORDERS)


def claim_for_run(
    mission: Mission[Any], out: Path | None, overwrite: bool, record: bool = False, more: Iterable[str] = ()
) -> AbstractContextManager[Output]:
    """`out`, or a new folder under results/."""
    scenario = mission.scenario
    folder = out or new_default_folder(f"{scenario.name}-{scenario.strategy}-{scenario.seed}")
    names = [*USUAL_FILES, *mission.result_files, *(RECORDING_FILES if record else ()), *more]
    return claim(folder, names, inputs=mission.inputs, overwrite=overwrite)


def claim_for_plan(
    mission: Mission[Any], out: Path | None, overwrite: bool, record: bool = False
) -> AbstractContextManager[Output]:
    """Any earlier mission must be ours to replace or delete, so that none stays among the new ones."""
    earlier = (
        [path.relative_to(out).as_posix() for path in out.glob(f"{MISSIONS}/[!.]*_[0-9]*-[0-9]*.*")]
        if out
        else []
    )
    return claim_for_run(mission, out, overwrite, record, [f"{MISSIONS}/{MISSION_NOTES}", *earlier])


def save_checkpoint(recorder: Recorder, output: Output) -> None:
    with output.writing() as drafts:
        recorder.save_data(drafts, output.folder)


def save_run(recorder: Recorder, output: Output, missions: Mapping[str, str] | None = None) -> None:
    """Write the results, the slow picture last. Only a whole run replaces earlier ones, or has missions."""
    save_checkpoint(recorder, output)
    if recorder.bag:
        recorder.bag.close()
        recorder.bag = None
    with output.writing() as drafts:
        recorder.sampler.frames(recorder.time_s).write(drafts / FRAMES)
        draw_picture(recorder, drafts / PICTURE)
        if missions and recorder.is_whole:
            (drafts / MISSIONS).mkdir()
            for name, text in missions.items():
                (drafts / MISSIONS / name).write_text(text, encoding="utf-8")
    if recorder.is_whole or not output.earlier:
        output.finish(
            lambda drafts: write_scenario(recorder.scenario_as_flown, drafts / SCENARIO, output.final.folder)
        )


def draw_picture(recorder: Recorder, path: Path) -> None:
    from coop_search.study.drawing.picture import write_picture

    write_picture(recorder.scene, path)


def is_complete(output: Output) -> bool:
    return output.finished and read_summary(output.folder)["complete"]


def describe_output(output: Output) -> str:
    kept = f"\nThe earlier results stay in {output.final.folder}, since these are not complete."
    return describe_results(output.folder) + kept * output.is_waiting
