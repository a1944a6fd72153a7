from contextlib import suppress

from coop_search.formats.atomic import replace_text, replacing


def test_a_write_that_fails_leaves_the_old_file_and_no_draft(tmp_path):
    path = tmp_path / "notes.txt"
    replace_text(path, "old")
    with suppress(OSError), replacing(path) as draft:
        draft.write_text("half of the n")
        raise OSError("the disk is full")
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"notes.txt": "old"}
    replace_text(path, "new")
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"notes.txt": "new"}
