"""coop-search compare"""

import shlex
import signal
import sys
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import typer

from coop_search.cli import options
from coop_search.cli.console import print_notes, progress_bar
from coop_search.core.errors import InputError

if TYPE_CHECKING:
    from coop_search.study.compare import Results, Study
    from coop_search.study.compare.tables import TextTable

Strategies = Annotated[
    str,
    typer.Option(
        metavar="A,B",
        help="The strategies to compare: names, or FILE.py:NAME for your own. UAV studies also "
        "accept oracle, which is given the true target density.",
    ),
]
Runs = Annotated[
    int, typer.Option(metavar="N", help="The number of runs of each strategy, one for each seed.")
]
FirstSeed = Annotated[int | None, typer.Option(metavar="N", help="The first seed.")]
Sweeps = Annotated[
    list[str] | None,
    typer.Option(
        "--sweep",
        metavar="KEY=A,B,C",
        help="Run each of these values of a setting. Several sweeps give every combination.",
    ),
]
Jobs = Annotated[
    int | None,
    typer.Option(
        metavar="N", min=1, max=1024, help="The number of parallel processes. Default: one for each core."
    ),
]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")]


def compare(
    scenario: options.ScenarioName,
    strategies: Strategies,
    runs: Runs = 20,
    seed: FirstSeed = None,
    sweeps: Sweeps = None,
    traffic: options.TrafficFile = None,
    area: options.AreaFile = None,
    sets: options.Sets = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    out: options.Out = None,
    overwrite: options.Overwrite = False,
) -> None:
    """Compare strategies over many seeds. To resume an interrupted study, repeat the command."""
    from coop_search.study.compare import Design, Study
    from coop_search.study.compare.design import parse_sweeps
    from coop_search.study.compare.metrics import metrics_of
    from coop_search.study.compare.tables import contrasts_sheet, means_sheet

    check_workers(jobs, scheduler)
    overrides = options.overrides_of(None, seed, traffic, area, sets)
    design = Design(scenario, strategies.split(","), runs, overrides, parse_sweeps(sweeps or []))
    print_notes(design.notes)
    with Study(design, out, overwrite) as study:
        results = carry_out(study, jobs, scheduler)
    if metrics := metrics_of(results, headline=True):
        print_sheet(f"{results.manifest.name}: means, with 95% intervals", means_sheet(results, metrics))
        trade_off = results.job.report.trade_off
        for metric in trade_off[:2] if trade_off else metrics:
            sheet = contrasts_sheet(results, metric).without(
                "Pairs", "p, paired", "p, McNemar", "p, two-sample"
            )
            print_sheet(f"{metric.title}: paired differences", sheet)
    print(f"Runs: {study.folder / 'runs.csv'}\nReport: {study.folder / 'report.html'}")
    print(f"For a paper: coop-search export {shlex.quote(str(study.folder))}")
    if warn_of_gaps(results):
        raise typer.Exit(1)


def check_workers(jobs: int | None, scheduler: str | None) -> None:
    if jobs and scheduler:
        raise InputError("--jobs: does not apply to a cluster; give --jobs or --scheduler, not both")


def carry_out(study: "Study", jobs: int | None, scheduler: str | None) -> "Results":
    """Fly what is left, until Ctrl-C or SIGTERM, and write what there is."""
    if study.kept:
        print(f"{study.folder}: {study.kept} runs kept, {len(study.waiting)} to run", file=sys.stderr)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), progress_bar(study.design.scenario.name, len(study.waiting)) as show:
        study.fly(jobs, scheduler, show)
    results = study.save()
    if study.output.is_waiting:
        print(f"The earlier results stay in {study.output.final.folder} for now.", file=sys.stderr)
    return results


def warn_of_gaps(results: "Results") -> bool:
    """Say what the means lack. True if runs failed or were not flown."""
    from coop_search.study.compare.tables import caveats, failures_sheet

    for caveat in caveats(results):
        print(caveat, file=sys.stderr)
    for *where, seeds, error in failures_sheet(results).rows[:10]:
        print(f"  {', '.join(cell.text for cell in where)}, seed {seeds.text}: {error.text}", file=sys.stderr)
    return bool(results.failures or results.unflown)


def print_sheet(title: str, sheet: "TextTable") -> None:
    """Intervals go under their numbers where the terminal is too narrow to have them beside."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    if not sheet.rows:
        return
    console, unbounded = Console(), Console(width=10_000)
    for interval in (" ({})", "\n{}"):
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
        for column, name in enumerate(sheet.header):
            table.add_column(
                Text(name), justify="left" if column < sheet.labels else "right", overflow="fold"
            )
        for row in sheet.rows:
            table.add_row(
                *(Text.assemble(text, (span and interval.format(span), "dim")) for text, span, _ in row)
            )
        if not console.is_terminal or unbounded.measure(table).maximum <= console.width:
            break
    (console if console.is_terminal else unbounded).print(Text(title, "bold"), table)
    print()
