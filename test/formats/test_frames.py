from pathlib import Path

import numpy as np
import pytest

import coop_search
from coop_search.core.scene import Lines, Notice, Raster, Scene, VehicleState
from coop_search.formats.frames import FRAMES_FORMAT, MAX_FRAMES, FrameSampler
from coop_search.formats.frames_file import read_frames, read_still
from coop_search.study.compare.pictures import draw_scenes
from coop_search.study.drawing.animation import write_gif
from coop_search.study.drawing.page import write_page

FORMAT_2 = Path(__file__).parents[1] / "data" / "frames-2"


def test_each_frame_keeps_its_figures_states_and_notices(tmp_path):
    team, notices = {}, []
    scene = Scene(
        "",
        (0, 0, 1, 1),
        (),
        dict,
        status=lambda: f"{len(notices)} é",
        team=lambda: team,
        notices=lambda: notices,
    )
    (sampler := FrameSampler(scene)).offer(0)
    team["uav_0"] = VehicleState("searching", np.float32(0.5), 12.0, "silent")
    notices.append(Notice("refused", is_warning=True))
    sampler.frames(1).write(tmp_path / "frames.npz")
    first, last = map(read_frames(tmp_path).at, (0, 1))
    assert (first.status(), first.team(), first.notices()) == ("0 é", {}, ())
    assert (last.status(), last.team(), last.notices()) == ("1 é", team, tuple(notices))


@pytest.mark.parametrize("origin", [None, {"latitude_deg": 46.5, "longitude_deg": 8.0, "projection": None}])
def test_a_run_keeps_its_place_on_earth_and_the_figures_that_a_shorter_run_ends_with(tmp_path, origin):
    for duration_s in (3, 6):
        search = coop_search.load("sparse").change({"area.origin": origin}, duration_s=duration_s)
        search.run().save(tmp_path / str(duration_s))
    short, long = read_frames(tmp_path / "3"), read_frames(tmp_path / "6")
    assert long.at(3).status() == short.at(-1).status() != long.at(-1).status()
    assert (long.origin and long.origin.model_dump()) == origin


def test_a_fine_map_is_kept_coarser_but_in_its_place():
    east = np.tile((np.arange(301) + 0.5) / 301, (7, 1))
    layers = [Raster(str(fixed), lambda: east, (0, 0, 1, 1), fixed=fixed) for fixed in (False, True)]
    contents = FrameSampler(Scene("", (0, 0, 1, 1), tuple(layers), dict)).frames(0).contents
    assert contents["False"][0][0] == pytest.approx((np.arange(76) + 0.5) / 76, abs=0.5 / 301)
    assert contents["True"][0].shape == east.shape


@pytest.mark.parametrize("name", ["chatsworth", "hiker", "building"])
def test_format_2_opens_whole(tmp_path, name):
    frames = read_frames(FORMAT_2 / name)
    with np.load(FORMAT_2 / name / "frames.npz") as arrays:
        assert arrays["format"] == 2
        for index, layer in enumerate(frames.scene.layers):
            content = frames.contents.get(layer.name)
            if isinstance(layer, Raster):
                assert np.array_equal(
                    (255 * np.sqrt(content / layer.top)).round(), arrays[f"layers/{index}/shades"]
                )
            elif content:
                items = [line for lines in content for line in lines] if isinstance(layer, Lines) else content
                assert np.array_equal(np.vstack([np.empty((0, 2)), *items]), arrays[f"layers/{index}/points"])
    assert frames.at(-1).status() in ("2 s", "3 s")
    write_page(frames, tmp_path / "replay.html")
    write_gif(frames, tmp_path / "replay.gif")


def test_a_studys_picture_of_format_2_is_drawn():
    figure = draw_scenes({"gp": read_still((FORMAT_2 / "still.npz").read_bytes())})
    assert {each.get_text() for each in figure.texts} >= {"gp", "Learned map", "uav_1", "never searched"}


def test_a_later_format_is_named(tmp_path):
    np.savez(tmp_path / "frames.npz", format=FRAMES_FORMAT + 1)
    with pytest.raises(coop_search.InputError, match=f"format {FRAMES_FORMAT + 1}; upgrade"):
        read_frames(tmp_path)


def test_a_long_run_keeps_few_and_evenly_spaced_frames():
    sampler = FrameSampler(Scene("", (0, 0, 1, 1), (), dict))
    for time_s in range(20_000):
        sampler.offer(time_s)
    times_s = [time_s for time_s, *_ in sampler.taken]
    assert MAX_FRAMES / 2 <= len(times_s) <= MAX_FRAMES
    assert np.diff(times_s).max() < 1.5 * np.diff(times_s).min()
