"""coop-search init and coop-search settings"""

from pathlib import Path
from typing import Annotated

import typer

from coop_search.cli import options
from coop_search.core.errors import InputError


def init(
    scenario: options.ScenarioName = "chatsworth",
    out: Annotated[Path, typer.Option(metavar="FILE", help="The file to write.")] = Path("scenario.yaml"),
) -> None:
    """Write a commented scenario file to start from."""
    from coop_search.formats.scenario_guide import commented_yaml
    from coop_search.study.jobs import read_scenario

    text = commented_yaml(read_scenario(scenario).model_copy(update={"name": out.stem}))
    try:
        with out.open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise InputError(f"{out}: {error.strerror}; choose another --out") from error
    print(f"Edit {out}, and then: coop-search run {out}")


def settings() -> None:
    """Print every setting, with its default, limits and meaning."""
    from coop_search.core.source_scenario import SourceScenario
    from coop_search.core.uav_scenario import UavScenario
    from coop_search.formats.scenario_guide import reference_table

    print("# Settings\n")
    print("`coop-search settings` prints this page. [Scenarios](scenarios.md) tells how to set them.")
    for title, schema in (("UAV search", UavScenario), ("Source search", SourceScenario)):
        print(f"\n## {title}\n\n{reference_table(schema)}", end="")
