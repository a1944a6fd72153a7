"""coop-search reproduce"""

from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from coop_search.cli import options
from coop_search.cli.compare import (
    FirstSeed,
    Jobs,
    Runs,
    Scheduler,
    carry_out,
    check_workers,
    print_sheet,
    warn_of_gaps,
)
from coop_search.cli.console import print_notes

if TYPE_CHECKING:
    from coop_search.study.compare import Study

TABLES = "tables.md"

Also = Annotated[
    str | None, typer.Option(metavar="A,B", help="More strategies to include, such as lawnmower,oracle.")
]
Traffic = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Also run the experiment of table I on this traffic.")
]
Out = Annotated[Path, typer.Option(metavar="DIR", help="Where the studies and tables.md go.")]


def reproduce(
    runs: Runs = 100,
    also: Also = None,
    traffic: Traffic = None,
    seed: FirstSeed = None,
    sets: options.Sets = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    out: Out = Path("results/paper"),
    overwrite: options.Overwrite = False,
) -> None:
    """Reproduce the results of the UAV paper. These are tables I and II of Moon and Peterson (2018)."""
    from coop_search.cli import paper_tables
    from coop_search.formats.output import claim
    from coop_search.study.compare import Design, Study

    check_workers(jobs, scheduler)
    strategies = [*paper_tables.STRATEGIES, *(also.split(",") if also else ())]
    parts: list[tuple[str, Path | None]] = [(scenario, None) for scenario in paper_tables.TABLES]
    parts += [("chatsworth", traffic)] if traffic else []
    designs = [
        Design(scenario, strategies, runs, options.overrides_of(None, seed, file, None, sets))
        for scenario, file in parts
    ]
    print_notes(note for design in designs for note in design.notes)
    with ExitStack() as held:
        output = held.enter_context(claim(out, [TABLES], kind="tables", extend=True))
        studies = [
            held.enter_context(Study(design, out / ("traffic" if file else scenario), overwrite))
            for design, (scenario, file) in zip(designs, parts, strict=True)
        ]
        tables = [_table(study, *part, jobs, scheduler) for study, part in zip(studies, parts, strict=True)]
        with output.writing() as drafts:
            (drafts / TABLES).write_text("\n".join(tables), encoding="utf-8", newline="")
        output.finish()
    print(f"Tables: {out / TABLES}")


def _table(
    study: "Study", scenario: str, traffic: Path | None, jobs: int | None, scheduler: str | None
) -> str:
    """Fly one of the paper's tables and print it. Returns it as Markdown."""
    from coop_search.cli import paper_tables

    results = carry_out(study, jobs, scheduler)
    title = paper_tables.TITLES[scenario] + (", on the given traffic" if traffic else "")
    print(f"{title}\n")
    text = [f"## {title}\n"]
    for caption, sheet in paper_tables.beside_paper(results, scenario).items():
        print_sheet(caption, sheet)
        text += [f"{caption}\n", paper_tables.markdown(sheet)]
    print(f"Report: {study.folder / 'report.html'}\n", flush=True)
    if warn_of_gaps(results):
        raise typer.Exit(1)
    return "\n".join(text)
