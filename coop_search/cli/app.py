"""The coop-search command. Each subcommand imports its heavy libraries itself, so that --help is instant."""

import gc
import os
import sys

import typer

from coop_search.cli.check_driver import check_driver
from coop_search.cli.compare import compare
from coop_search.cli.export import export
from coop_search.cli.fit_kernel import fit_kernel
from coop_search.cli.launch import launch
from coop_search.cli.locate import locate
from coop_search.cli.plan import plan
from coop_search.cli.replay import replay
from coop_search.cli.reproduce import reproduce
from coop_search.cli.run import run
from coop_search.cli.settings import init, settings
from coop_search.cli.traffic import traffic
from coop_search.cli.train import train
from coop_search.core.errors import CoopSearchError, InputError
from coop_search.core.garbage import collect_garbage_rarely
from coop_search.core.text_output import print_any_text

app = typer.Typer(
    add_completion=False, no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False
)
for command in (
    run,
    plan,
    launch,
    compare,
    export,
    locate,
    replay,
    init,
    settings,
    traffic,
    reproduce,
    fit_kernel,
    train,
    check_driver,
):
    app.command()(command)


@app.callback()
def _describe() -> None:
    """Cooperative search with UAVs and ground robots."""


def main() -> None:
    print_any_text()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads spin, and our matrices are small
    collect_garbage_rarely()
    try:
        app(prog_name="coop-search")
    except (CoopSearchError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)
    finally:
        gc.freeze()  # spares the exit a search through every object
