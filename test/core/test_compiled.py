import subprocess
import sys

DECORATED = "from coop_search.core.compiled import compiled\n{}\n@compiled\ndef {}():\n    return {}\n"


def test_a_changed_callee_in_another_file_is_not_served_from_the_cache(tmp_path):
    (tmp_path / "outer.py").write_text(DECORATED.format("from inner import inner", "outer", "inner()"))
    for value in ("1", "22"):
        (tmp_path / "inner.py").write_text(DECORATED.format("", "inner", value))
        command = [sys.executable, "-c", "import outer; print(outer.outer())"]
        assert subprocess.check_output(command, cwd=tmp_path, text=True).strip() == value


def test_it_runs_where_no_cache_can_be_written(tmp_path):
    (tmp_path / "__pycache__").touch()  # files, so that not even root can make these folders
    (tmp_path / "home").touch()
    (tmp_path / "double.py").write_text(
        "from coop_search.core.compiled import compiled\nprint(compiled(lambda x: 2 * x)(21))"
    )
    environment = {"HOME": str(tmp_path / "home")}
    assert subprocess.check_output([sys.executable, tmp_path / "double.py"], env=environment) == b"42\n"
