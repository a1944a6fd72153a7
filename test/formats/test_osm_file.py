import gzip

import numpy as np
import osmium
import pytest

from coop_search.core.errors import InputError
from coop_search.formats.osm_file import map_kind, read_osm

LINE_DEG = [(8.5, 47.4), (8.51, 47.4), (8.51, 47.42)]
NODES = "".join(f'<node id="{n}" lon="{lon}" lat="{lat}"/>' for n, (lon, lat) in enumerate(LINE_DEG, 1))
REFERENCES = '<nd ref="1"/><nd ref="2"/><nd ref="3"/>'
WAY = f'<way id="7">{REFERENCES}<tag k="highway" v="primary"/></way>'
INLINE = '<bounds minlon="1" minlat="1" maxlon="2" maxlat="2"/>' + "".join(
    f'<nd ref="{n}" lon="{lon}" lat="{lat}"/>' for n, (lon, lat) in enumerate(LINE_DEG, 1)
)
SIGNAL = '<node id="2" lon="8.51" lat="47.4"><tag k="highway" v="traffic_signals"/></node>'
TURN = '<relation id="9"><member type="way" ref="7" role="from"/><tag k="type" v="restriction"/></relation>'
BODIES = {
    "nodes first": NODES + WAY,
    "ways first": "<note>From Overpass</note><meta/>" + WAY + NODES,
    "out geom": WAY.replace(REFERENCES, INLINE),
    "repeats": SIGNAL + WAY + NODES + WAY,
    "deleted in an editor": NODES + WAY + WAY.replace('id="7"', 'id="8" action="delete"'),
    "a building": NODES + WAY.replace("highway", "building").replace("7", "8") + WAY,
}


def saved(folder, body, pack=bytes):
    (folder / "map.osm").write_bytes(pack(f'<osm version="0.6">{body}</osm>'.encode()))
    return folder / "map.osm"


def assert_one_road(path):
    assert map_kind(path) == "osm"
    osm = read_osm(path)
    [(kind, line_deg)] = osm.roads_deg()
    assert (kind, osm.bounds_deg) == ("primary", None)
    assert (osm.origin.longitude_deg, osm.origin.latitude_deg) == (8.505, 47.41)
    np.testing.assert_allclose(line_deg, LINE_DEG)


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("name", BODIES)
def test_every_layout_gives_the_same_road(tmp_path, name, pack):
    assert_one_road(saved(tmp_path, BODIES[name], pack))


def test_pbf_with_ways_first(tmp_path):
    with osmium.SimpleWriter(tmp_path / "map.pbf") as writer:
        for each in osmium.FileProcessor(saved(tmp_path, WAY + NODES)):
            writer.add(each)
    assert_one_road(tmp_path / "map.pbf")


def test_the_copy_for_netconvert_has_nodes_first_and_keeps_signals_and_turns(tmp_path):
    read_osm(saved(tmp_path, TURN + SIGNAL + WAY + NODES)).write(tmp_path / "copy.osm")
    copied = [
        (each.type_str(), each.id, len(each.tags)) for each in osmium.FileProcessor(tmp_path / "copy.osm")
    ]
    assert copied == [("n", 2, 1), ("n", 1, 0), ("n", 3, 0), ("w", 7, 1), ("r", 9, 1)]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (WAY, "holds no OpenStreetMap nodes"),
        (WAY + NODES.replace("8.5", "east"), "a node or bounds that are wrong"),
        (WAY + NODES + "<remark> runtime error: Query timed out </remark>", "cut short.*timed out"),
    ],
)
def test_refusals(tmp_path, body, cause):
    with pytest.raises(InputError, match=cause):
        read_osm(saved(tmp_path, body))
