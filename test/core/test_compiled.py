import os
import subprocess
import sys

from coop_search.core.compiled import COMPILING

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


def test_compiling_is_announced_once_and_loading_needs_no_compiler(tmp_path):
    program = (
        "import sys; from coop_search.models.site.grid import Grid, footprint_cells;"
        "print(footprint_cells(Grid(0.0, 0.0, 1.0, 2, 2), 0.5, 0.5, 1.0), 'scipy.linalg' in sys.modules)"
    )
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    first, second = (
        subprocess.run([sys.executable, "-c", program], env=environment, capture_output=True, text=True)
        for _ in range(2)
    )
    assert first.stderr == COMPILING + "\n"
    assert (second.stdout, second.stderr) == ("[0 1 2] False\n", "")
