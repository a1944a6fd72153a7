"""coop-search export"""

from pathlib import Path
from typing import Annotated

import typer

from coop_search.core.errors import InputError

Study = Annotated[Path, typer.Argument(metavar="DIR", help="The output folder of `coop-search compare`.")]
Labels = Annotated[
    list[str] | None,
    typer.Option(
        "--label",
        metavar="NAME=TEXT",
        help="The text to show for a strategy, metric or swept setting. May be repeated.",
    ),
]


def export(study: Study, labels: Labels = None) -> None:
    """Export a study's charts and tables. The formats are PDF and SVG, and CSV and LaTeX."""
    from coop_search.study.compare.export import export_study

    texts = {}
    for label in labels or []:
        name, _, text = (part.strip() for part in label.partition("="))
        if not (name and text):
            raise InputError(f"--label {label}: write it as name=text, such as 'gp=GP regression'")
        texts[name] = text
    print(f"Charts and tables: {export_study(study, texts)}")
