"""coop-search train"""

import shlex
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from coop_search.cli import options
from coop_search.cli.console import progress_bar
from coop_search.core.errors import CoopSearchError, InputError

WEIGHTS, CURVES = "dhp_weights.npz", "learning.png"
PROGRESS_STEPS = 1000

Folder = Annotated[Path, typer.Option(metavar="DIR", help="Where the weights and the learning curves go.")]
Seed = Annotated[
    int,
    typer.Option(metavar="N", min=0, max=2**63, help="Seed of the initial weights and the training worlds."),
]
Discount = Annotated[
    float | None,
    typer.Option(
        metavar="GAMMA", help="The discount on future cost, from 0 to 0.99. Default: 0.9, and 0.99 for gas."
    ),
]
Effort = Annotated[float, typer.Option(metavar="FACTOR", help="Scales the length of training.")]


def train(
    out: Folder = Path("results/training"),
    seed: Seed = 0,
    discount: Discount = None,
    effort: Effort = 1.0,
    overwrite: options.Overwrite = False,
) -> None:
    """Train the networks of the DHP source strategies."""
    for option, value, low, high in (("--discount", discount, 0, 0.99), ("--effort", effort, 0.001, 100)):
        if value is not None and not low <= value <= high:
            raise InputError(f"{option}: is {value:g}; keep it from {low:g} to {high:g}")
    if not find_spec("torch"):
        raise CoopSearchError("training needs torch; run `pip install 'coop_search[train]'`")

    from coop_search.formats.output import claim

    with claim(out, (WEIGHTS, CURVES), kind="training", overwrite=overwrite) as output:
        with output.writing() as drafts:
            _train_into(drafts, seed, discount, effort)
        output.finish()
    print(f"Weights: {out / WEIGHTS}\nLearning curves: {out / CURVES}")
    print(f"Try them: coop-search run illumination --set {shlex.quote(f'dhp.file={out / WEIGHTS}')}")


def _train_into(folder: Path, seed: int, discount: float | None, effort: float) -> None:
    from coop_search.formats.weights_file import write_weights
    from coop_search.training import curriculum
    from coop_search.training.curves import draw_curves

    with progress_bar("training", PROGRESS_STEPS) as show:
        weights, curves = curriculum.train(
            seed, discount, effort, lambda share: show(round(PROGRESS_STEPS * share))
        )
    write_weights(folder / WEIGHTS, weights)
    draw_curves(curves, folder / CURVES)
