"""coop-search export"""

from pathlib import Path
from typing import Annotated

import typer

from coop_search.core.errors import InputError

Study = Annotated[Path, typer.Argument(metavar="DIR", help="The --out of a comparison.")]
Labels = Annotated[
    list[str] | None,
    typer.Option(
        "--label", metavar="NAME=TEXT", help="Name a strategy, figure or swept setting. May be repeated."
    ),
]


def export(study: Study, labels: Labels = None) -> None:
    """Write a study's charts as PDF and SVG, and its tables as CSV and LaTeX."""
    from coop_search.study.compare.export import export_study

    texts = {}
    for label in labels or []:
        name, _, text = (part.strip() for part in label.partition("="))
        if not (name and text):
            raise InputError(f"--label {label}: write it as name=text, such as 'gp=GP regression'")
        texts[name] = text
    print(f"Charts and tables: {export_study(study, texts)}")
