import numpy as np
import pytest
import yaml

from coop_search.core.errors import InputError
from coop_search.formats.prior_file import EVEN_SHARE, read_prior
from coop_search.models.site.earth import to_degrees
from coop_search.models.site.grid import Grid
from coop_search.models.site.settings import Origin

GRID = Grid(0.0, 0.0, 100.0, 4, 4)
HERE = Origin(latitude_deg=48.0, longitude_deg=11.0)
MAP = "x,y,density\n50,50,3\n150,50,1\n50,150,0\n150,150,0\n"
NETWORK = """<net><location netOffset="0,0" projParameter="!"/>
<edge id="e" from="a" to="b"><lane speed="22" length="400"/></edge>
<edge id="f" from="c" to="d"><lane speed="11" length="400"/></edge>
<junction id="a" x="0" y="10"/><junction id="b" x="400" y="10"/>
<junction id="c" x="0" y="390"/><junction id="d" x="400" y="390"/></net>"""


def weights_of(folder, text, origin=HERE, grid=GRID):
    """The pattern without its even share, and NaN where the prior is silent."""
    (folder / "prior").write_text(text, encoding="utf-8")
    prior = read_prior(folder / "prior", grid, np.ones(grid.size, bool), origin)
    assert prior.pattern.mean() == pytest.approx(1)
    return np.where(prior.trust_s > 0, (prior.pattern - EVEN_SHARE) / (1 - EVEN_SHARE), np.nan).reshape(
        grid.shape
    )


def osm_of(*roads):
    rows = []
    for number, (kind, y_m) in enumerate(roads):
        for end, (lon, lat) in enumerate(to_degrees(HERE, np.array([(-900.0, y_m), (900.0, y_m)]))):
            rows.append(f'<node id="{number}{end}" lon="{lon}" lat="{lat}"/>')
        rows.append(f'<way><nd ref="{number}0"/><nd ref="{number}1"/><tag k="highway" v="{kind}"/></way>')
    return f"<osm>{''.join(rows)}</osm>"


@pytest.mark.parametrize(
    "text",
    [
        MAP,
        MAP.replace(",", ";"),
        "\ufeffFirst sortie\n\n" + MAP.upper().replace("\n", "\r\n,,\r\n"),
        "X (m);Y (m);Density\n50,0;50,0;1,5\n150;50;0,5\n50;150;0\n150;150;0\n",
        "x,y,density,seen_s\n50,50,3,9\n150,50,1,0.5\n50,150,0,1\n150,150,0,2\n250,50,7,0\n250,150,,0\n",
    ],
    ids=["plain", "semicolons", "from a spreadsheet", "decimal commas", "with cells never searched"],
)
def test_a_map_speaks_for_its_own_cells_only(tmp_path, text):
    weights = weights_of(tmp_path, text)
    np.testing.assert_allclose(weights[:2, :2], [[3, 1], [0, 0]], atol=1e-12)
    assert np.isnan(weights).sum() == 12


def test_a_map_is_resampled_to_finer_and_coarser_cells(tmp_path):
    finer = weights_of(tmp_path, MAP, grid=Grid(0.0, 0.0, 50.0, 4, 4))
    np.testing.assert_allclose(finer, np.kron([[3, 1], [0, 0]], np.ones((2, 2))), atol=1e-12)
    coarser = weights_of(tmp_path, MAP + "250,50,3\n", grid=Grid(0.0, 0.0, 200.0, 1, 2))
    np.testing.assert_allclose(coarser, [[0.5, 1.5]])


def test_cells_never_searched_do_not_dilute_a_coarser_cell(tmp_path):
    text = "x,y,density,seen_s\n50,50,3,9\n150,50,0,0\n250,50,1,9\n350,50,1,9\n"
    np.testing.assert_allclose(weights_of(tmp_path, text, grid=Grid(0.0, 0.0, 200.0, 1, 2)), [[1.5, 0.5]])


def test_a_map_is_moved_from_the_origin_of_its_own_mission(tmp_path):
    [(longitude, latitude)] = to_degrees(HERE, np.array([(200.0, 100.0)])).tolist()
    earlier = {"area": {"origin": {"latitude_deg": latitude, "longitude_deg": longitude}}}
    (tmp_path / "scenario.yaml").write_text(yaml.safe_dump(earlier))
    np.testing.assert_allclose(weights_of(tmp_path, MAP)[1:3, 2:], [[3, 1], [0, 0]], atol=1e-12)


@pytest.mark.parametrize(
    ("text", "times"),
    [(osm_of(("primary", 10), ("footway", 150), ("residential", 390)), 12), (NETWORK, 4)],
    ids=["osm", "sumo"],
)
def test_big_roads_count_for_more(tmp_path, text, times):
    by_row = weights_of(tmp_path, text).sum(axis=1)
    np.testing.assert_allclose(by_row / by_row[3], [times, 0, 0, 1], rtol=0.01, atol=1e-12)


@pytest.mark.parametrize(
    ("text", "origin", "message"),
    [
        ("", HERE, "is empty"),
        ("t,vehicle,x,y\n0,a,1,2\n", HERE, "is neither a map.csv"),
        ("x,y,density\n", HERE, "has no cells"),
        (MAP + "250,50,-1\n", HERE, "line 6: column density .* needs x, y and a density"),
        (MAP + "250,50,0,5\n", HERE, "line 6: has more fields"),
        (MAP + "250,50", HERE, "line 6: stops partway"),
        (MAP + "250,50,\n", HERE, "line 6: column density holds nothing"),
        ("x,y,density,seen_s\n50,50,1,0\n150,50,1,0\n", HERE, "no targets or roads"),
        ("x,y,density\n9050,50,1\n9150,50,1\n", HERE, "no targets or roads in the search area"),
        (osm_of(("primary", 9000)), HERE, "no targets or roads in the search area"),
        (osm_of(("primary", 50))[:-9], HERE, "is cut short"),
        (osm_of(("primary", 50)), None, "set area.origin"),
    ],
)
def test_bad_priors_are_refused_by_name(tmp_path, text, origin, message):
    with pytest.raises(InputError, match=f"prior: .*{message}"):
        weights_of(tmp_path, text, origin)
