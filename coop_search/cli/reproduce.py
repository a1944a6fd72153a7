"""coop-search reproduce"""

from pathlib import Path
from typing import Annotated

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

Also = Annotated[str | None, typer.Option(metavar="A,B", help="More rows, such as lawnmower,oracle.")]
Traffic = Annotated[Path | None, typer.Option(metavar="FILE", help="Also fly table I over this traffic.")]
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
    """Reproduce tables I and II of the UAV paper, and print ours beside them."""
    from coop_search.formats.atomic import replace_text
    from coop_search.study.compare import Design, Study, paper

    check_workers(jobs, scheduler)
    strategies = [*paper.STRATEGIES, *(also.split(",") if also else ())]
    parts: list[tuple[str, Path | None]] = [(scenario, None) for scenario in paper.TABLES]
    parts += [("chatsworth", traffic)] if traffic else []
    designs = [
        Design(scenario, strategies, runs, options.overrides_of(None, seed, file, None, sets))
        for scenario, file in parts
    ]
    studies = [
        Study(design, out / ("traffic" if file else scenario), overwrite)
        for design, (scenario, file) in zip(designs, parts, strict=True)
    ]
    text = []
    for study, (scenario, file) in zip(studies, parts, strict=True):
        results = carry_out(study, jobs, scheduler)
        title = paper.TITLES[scenario] + (", on the given traffic" if file else "")
        print(f"{title}\n")
        text.append(f"## {title}\n")
        for caption, sheet in paper.beside_paper(results, scenario).items():
            print_sheet(caption, sheet)
            text += [f"{caption}\n", paper.markdown(sheet)]
        print(f"Report: {study.folder / 'report.html'}\n", flush=True)
        if warn_of_gaps(results):
            raise typer.Exit(1)
    replace_text(out / "tables.md", "\n".join(text))
    print(f"Tables: {out / 'tables.md'}")
