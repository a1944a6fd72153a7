from pathlib import Path

import pytest

from coop_search.jobs.loading import open_mission


@pytest.mark.parametrize("scenario", ["sparse", "illumination"])
def test_the_template_is_the_scenario_with_every_value_explained(cli, tmp_path, scenario):
    path = tmp_path / f"{scenario}.yaml"
    assert cli("init", scenario, "--out", path).returncode == 0
    assert open_mission(path).scenario == open_mission(scenario).scenario
    values = [line for line in path.read_text().splitlines()[1:] if line and not line.endswith(":")]
    assert all("  # " in line and not line.endswith("None") for line in values)
    assert cli("init", scenario, "--out", path).returncode == 2


def test_settings_print_where_the_output_is_in_a_windows_code_page(cli, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    printed = cli("settings")
    assert (printed.returncode, "≥" in printed.stdout) == (0, True)


def test_the_reference_is_what_the_schema_prints(cli):
    reference = (Path(__file__).parents[2] / "docs" / "reference" / "settings.md").read_text()
    assert reference == cli("settings").stdout, "run: coop-search settings > docs/reference/settings.md"
    assert "| None |" not in reference
