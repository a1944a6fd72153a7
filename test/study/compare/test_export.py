"""A study's charts and tables for a paper."""

import re
from xml.etree import ElementTree

import polars as pl
import pytest

import coop_search
from coop_search.formats.latex import latex_table
from coop_search.study.compare.labels import readable


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder, town = tmp_path_factory.mktemp("study"), coop_search.load("chatsworth").change(duration_s=6)
    return folder, town.compare(["lawnmower", "chaser"], 3, out=folder, jobs=1)


def test_every_chart_and_table_is_written_with_the_users_labels(study, cli):
    folder, runs = study
    done = cli("export", folder, "--label", "chaser==Ours & 100%", "--label", "seen_fraction=In view")
    assert done.returncode == 0, done.stderr
    paper = folder / "paper"
    by_kind = {kind: {path.stem for path in paper.glob(f"*.{kind}")} for kind in ("pdf", "svg", "csv", "tex")}
    assert by_kind["pdf"] == by_kind["svg"] == {"runs", "error", "trade-off", "paths"}
    assert by_kind["csv"] == by_kind["tex"] >= {"means", "other-means", "differences-coverage"}
    assert b"/Type3" not in (paper / "runs.pdf").read_bytes()
    texts = {text.strip() for text in ElementTree.parse(paper / "trade-off.svg").getroot().itertext()}
    assert texts >= {"=Ours & 100%", "In view"}

    means = pl.read_csv(paper / "means.csv")
    assert means["Strategy"].to_list() == ["lawnmower", "'=Ours & 100%"]
    assert means["In view"][1] == pytest.approx(runs["seen_fraction"][3:].mean())
    assert means["In view, sd"][1] == pytest.approx(runs["seen_fraction"][3:].std())
    gap = runs["coverage"][3:].mean() - runs["coverage"][:3].mean()
    assert pl.read_csv(paper / "differences-coverage.csv")["Difference"].item() == pytest.approx(gap)
    table = (paper / "means.tex").read_text()
    assert r"Strategy & Runs & In view & Targets found & Coverage" in table
    assert rf"=Ours \& 100\% & 3 & {100 * means['In view'][1]:.1f}\%" in table


@pytest.mark.parametrize(
    ("labels", "complaint"), [({"gp": "GP"}, "is not in the study"), ({"chaser": "lawnmower"}, "two things")]
)
def test_a_bad_label_is_refused(study, labels, complaint):
    with pytest.raises(coop_search.InputError, match=complaint):
        coop_search.export(study[0], labels)


def test_a_sweep_has_readable_axes_and_replaces_an_earlier_export(tmp_path):
    lamps = coop_search.load("illumination").change(duration_s=3)
    lamps.compare(["gradient"], 2, sweep={"team.speed_mps": [0.01]}, out=tmp_path, jobs=1)
    coop_search.export(tmp_path, {"gradient": "Climber"})
    paper = coop_search.export(tmp_path)
    assert "Team speed (m/s)" in (paper / "sweep.svg").read_text()
    assert pl.read_csv(paper / "means.csv").row(0)[:2] == (0.01, "gradient")
    assert (readable("strategy.turns"), readable("s")) == ("Turns", "S")


def test_no_label_becomes_a_latex_command():
    text = latex_table(["a", "b"], [[(r"[1] \input{x} $^~_#", ""), ("-1", "-2 to 0")]], 1)
    commands = {"begin", "toprule", "midrule", "bottomrule", "end", "scriptsize"}
    assert set(re.findall(r"\\([a-z]+)", text)) == commands | {
        "textbackslash",
        "textasciicircum",
        "textasciitilde",
    }
    assert r"{[}1] \textbackslash{}input\{x\} \$" in text
    assert r" & {\scriptsize $-$2 to 0} \\" in text
