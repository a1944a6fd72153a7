"""Tables in LaTeX, for the package booktabs."""

from collections.abc import Iterable, Sequence

ESCAPES = str.maketrans(
    {sign: f"\\{sign}" for sign in "#$%&_{}"}
    | {sign: f"${sign}$" for sign in "<>|"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
    | {"[": "{[}", "*": "{*}", "\n": " ", "\r": " "}  # the first two would belong to the last row's end
)


def latex_table(header: Sequence[str], rows: Sequence[Sequence[tuple[str, str]]], labels: int) -> str:
    """A cell is a text and its interval, which goes under it. The first `labels` columns are names."""
    lines = [rf"\begin{{tabular}}{{{'l' * labels}{'r' * (len(header) - labels)}}}", r"\toprule"]
    lines += [_line(title.translate(ESCAPES) for title in header), r"\midrule"]
    for row in rows:
        lines.append(
            _line(
                text.translate(ESCAPES) if at < labels else _number(text) for at, (text, _) in enumerate(row)
            )
        )
        if any(interval for _, interval in row):
            lines.append(_line(interval and rf"{{\scriptsize {_number(interval)}}}" for _, interval in row))
    return "\n".join([*lines, r"\bottomrule", r"\end{tabular}", ""])


def _line(cells: Iterable[str]) -> str:
    return " & ".join(cells) + r" \\"


def _number(text: str) -> str:
    return text.translate(ESCAPES).replace("-", "$-$")
