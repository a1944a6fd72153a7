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
    from coop_search.jobs.loading import read_scenario

    text = commented_yaml(read_scenario(scenario).model_copy(update={"name": out.stem}))
    try:
        with out.open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise InputError(f"{out}: {error.strerror}; choose another --out") from error
    print(f"Edit {out}, and then: coop-search run {out}")


def settings() -> None:
    """Print every setting, with its default, limits and meaning."""
    from coop_search.formats.scenario_guide import reference_table
    from coop_search.jobs.loading import JOBS, find_job, schema_of

    print("# Settings\n")
    print("`coop-search settings` prints this page. [Scenarios](scenarios.md) explains how to change them.")
    print("A key's suffix gives its unit. A default of `null` means not set, or chosen as its meaning says.")
    for job in map(find_job, JOBS):
        print(f"\n## {job.title}\n\n{reference_table(schema_of(job))}", end="")
