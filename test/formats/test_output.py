import random
import shutil
from contextlib import suppress
from pathlib import Path

import pytest

from coop_search.core.errors import CoopSearchError, InputError
from coop_search.formats.ledger import STATE, Ledger, files_in
from coop_search.formats.output import claim, lock_for_writer, new_default_folder


def contents(folder):
    return {name: path.read_bytes() for name, path in files_in(folder).items() if STATE not in path.parts}


def put(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def save(folder, files, names=(), finish=True, **options):
    with claim(folder, names, **{"overwrite": True} | options) as output:
        with output.writing() as drafts:
            put(drafts, files)
        if finish:
            output.finish()


def test_overwriting_removes_our_files_whatever_their_names_and_no_others(tmp_path):
    save(tmp_path, {"finds.csv": b"1", "missions/a.plan": b"1", "recording/a.mcap": b"1", "edited": b"1"})
    theirs = {"recording/flight.mp4": b"video", "edited": b"mine now"}
    put(tmp_path, theirs)
    with pytest.raises(InputError, match="holds earlier results"):
        save(tmp_path, {"pod.tif": b"2"}, overwrite=False)
    save(tmp_path, {"pod.tif": b"2"})
    assert contents(tmp_path) == theirs | {"pod.tif": b"2"}
    assert not {"missions", "unfinished"} & {path.name for path in tmp_path.iterdir()}


def test_a_file_in_the_way_is_refused_at_once_if_foreseen_and_else_both_are_kept(tmp_path):
    put(tmp_path, {"finds.csv": b"mine"})
    with pytest.raises(InputError, match=r"finds\.csv: is not coop_search's"):
        save(tmp_path, {}, ["finds.csv"])
    assert [path.name for path in tmp_path.iterdir()] == ["finds.csv"]
    with pytest.raises(CoopSearchError, match=r"The new results are in .*unfinished"):
        save(tmp_path, {"finds.csv": b"ours"})
    assert contents(tmp_path) == {"finds.csv": b"mine", "unfinished/finds.csv": b"ours"}


def test_an_edit_to_unfinished_results_keeps_them_and_the_earlier_ones(tmp_path):
    save(tmp_path, {"map.csv": b"1", "bag": b"1"})
    with claim(tmp_path, [], overwrite=True) as output:
        for files in ({"map.csv": b"2", "bag": b"2"}, {"map.csv": b"3"}):
            with output.writing() as drafts:
                put(drafts, files)
            put(tmp_path, {"unfinished/map.csv": b"mine"})
        with pytest.raises(CoopSearchError, match="was changed"):
            output.finish()
    assert sorted(contents(tmp_path).values()) == [b"1", b"1", b"2", b"3", b"mine"]


def test_an_input_stays_even_if_we_wrote_it(tmp_path):
    save(tmp_path, {"paths.csv": b"1", "map.csv": b"1"})
    with pytest.raises(InputError, match="is an input"):
        save(tmp_path, {}, ["paths.csv"], inputs=[tmp_path / "paths.csv"])
    save(tmp_path, {"map.csv": b"2"}, inputs=[tmp_path / "paths.csv"])
    assert contents(tmp_path) == {"paths.csv": b"1", "map.csv": b"2"}


def test_a_link_and_what_it_leads_to_are_left_alone(tmp_path):
    out = tmp_path / "out"
    save(out, {"recording/a.mcap": b"1", "map.csv": b"1"})
    (out / "recording").rename(tmp_path / "archive")
    (out / "recording").symlink_to(tmp_path / "archive")
    with pytest.raises(InputError, match="not a plain folder"):
        save(out, {}, ["recording/a.mcap"])
    save(out, {"map.csv": b"2"})
    assert contents(tmp_path / "archive") == {"a.mcap": b"1"}


def test_kinds_of_output_share_a_folder(tmp_path):
    save(tmp_path, {"weights.npz": b"1"}, kind="training")
    save(tmp_path, {"map.csv": b"1"}, overwrite=False)
    save(tmp_path, {"map.csv": b"2"})
    assert contents(tmp_path) == {"weights.npz": b"1", "map.csv": b"2"}


@pytest.mark.parametrize("seed", range(20))
def test_no_order_of_events_loses_a_users_file_or_unreplaced_results(tmp_path, seed):
    draw, names, theirs = random.Random(seed), ["a", "b", "c/d", "c/e", "f"], {}
    for turn in range(12):
        files, before = dict.fromkeys(draw.sample(names, 2), b"ours %d" % turn), contents(tmp_path)
        finish = draw.random() < 0.6
        if draw.random() < 0.15:
            theirs[draw.choice(names)] = b"theirs %d" % turn
            put(tmp_path, theirs)
            continue
        with suppress(CoopSearchError):
            save(tmp_path, files, finish=finish)
        after = contents(tmp_path)
        if finish and not files.keys() & theirs.keys():
            assert {name: after[name] for name in names if name in after} == theirs | files
        else:
            assert before.items() <= after.items()
            assert list(after.values()).count(b"ours %d" % turn) == 2


def test_files_stay_ours_if_publishing_is_cut_short(tmp_path, monkeypatch):
    save(tmp_path, {"a": b"1", "b": b"1"})
    move = Path.replace
    with monkeypatch.context() as patch, suppress(ZeroDivisionError):
        patch.setattr(Path, "replace", lambda old, new: 1 / 0 if new == tmp_path / "b" else move(old, new))
        save(tmp_path, {"a": b"2", "b": b"2"})
    assert [(tmp_path / name).read_bytes() for name in Ledger(tmp_path).ours()] == [b"2", b"1"]


def test_a_folder_serves_one_command_and_its_writer(tmp_path):
    with claim(tmp_path, []):
        with pytest.raises(InputError, match="another command"):
            save(tmp_path, {})
        lock = lock_for_writer(tmp_path)
    with pytest.raises(InputError, match="another command"):
        save(tmp_path, {})
    lock.release()
    save(tmp_path, {})


def test_default_folders_are_never_shared(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert [new_default_folder("a/b").as_posix() for _ in range(2)] == ["results/a_b", "results/a_b-2"]


def test_a_folder_that_cannot_be_made_is_refused(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="cannot be written"):
        save(tmp_path / "file" / "out", {})


@pytest.mark.parametrize(("name", "kind"), [("uav_run", "results"), ("study", "results"), (".", "training")])
def test_the_first_releases_files_are_set_aside_since_they_may_be_edited(tmp_path, shared_data, name, kind):
    out = shutil.copytree(shared_data / "format-1" / name, tmp_path / "out")
    old = contents(out) if kind == "results" else {"dhp_weights.npz": (out / "dhp_weights.npz").read_bytes()}
    put(out, {"recording/flight.mp4": b"video", "replay.html": b"<p>mine"})
    theirs = {name: content for name, content in contents(out).items() if name not in old}
    with pytest.raises(InputError, match="holds earlier results"):
        save(out, {}, old, kind=kind, overwrite=False)
    new = {min(old): b"new"}
    save(out, new, old, kind=kind)
    assert contents(out) == theirs | new | {f"earlier/{name}": content for name, content in old.items()}
