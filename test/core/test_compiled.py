import subprocess
import sys

DECORATED = "from coop_search.core.compiled import compiled\n{}\n@compiled\ndef {}():\n    return {}\n"


def test_a_changed_callee_in_another_file_is_not_served_from_the_cache(tmp_path):
    (tmp_path / "outer.py").write_text(DECORATED.format("from inner import inner", "outer", "inner()"))
    for value in ("1", "22"):
        (tmp_path / "inner.py").write_text(DECORATED.format("", "inner", value))
        command = [sys.executable, "-c", "import outer; print(outer.outer())"]
        assert subprocess.check_output(command, cwd=tmp_path, text=True).strip() == value
