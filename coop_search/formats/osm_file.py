"""The roads and other ways in an OpenStreetMap file, XML or PBF, whatever the order of its elements."""

from array import array
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.etree.ElementTree import Element, ElementTree, iterparse

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.errors import CoopSearchError, InputError
from coop_search.formats.streams import open_bytes, reading, root_tag
from coop_search.models.site.earth import origin_amid
from coop_search.models.site.settings import Origin

MAX_XML_BYTES = 2_000_000_000
MAX_PBF_BYTES = 100_000_000
BOUNDS = ("minlon", "minlat", "maxlon", "maxlat")


@dataclass(frozen=True)
class OsmMap:
    """The ways that have one of some tags, with their nodes and turn restrictions."""

    nodes: dict[str, Element]  # by id
    ways: list[Element]
    restrictions: list[Element]
    origin: Origin
    bounds_deg: tuple[float, ...] | None  # of the export, which long roads run far beyond

    def roads_deg(self) -> Iterator[tuple[str, Floats]]:
        """Each road's kind, such as `primary`, and its line."""
        for tags, line_deg in self.lines_deg():
            yield tags["highway"], line_deg

    def lines_deg(self) -> Iterator[tuple[dict[str, str], Floats]]:
        """Each way's tags and line."""
        for way in self.ways:
            line_deg = [_lonlat(self.nodes[name]) for name in _node_ids(way) if name in self.nodes]
            if len(line_deg) > 1:
                yield {tag.get("k", ""): tag.get("v", "") for tag in way.iter("tag")}, np.array(line_deg)

    def write(self, path: Path) -> None:
        """As XML with the nodes first, which is the only form that netconvert reads."""
        root = Element("osm", version="0.6")
        root.extend([*self.nodes.values(), *self.ways, *self.restrictions])
        ElementTree(root).write(path, encoding="utf-8")


def map_kind(path: Path) -> str:
    """`osm` for OpenStreetMap, and else the XML root's name, such as `net`. Empty for any other file."""
    return "osm" if _is_pbf(path) else root_tag(path)


def read_osm(path: Path, keys: tuple[str, ...] = ("highway",)) -> OsmMap:
    with reading(path, MAX_XML_BYTES):
        if not _is_pbf(path):
            return _read_xml(path, keys)
    with reading(path, MAX_PBF_BYTES), TemporaryDirectory() as folder:
        return _read_xml(_ways_as_xml(path, Path(folder, "ways.osm"), keys), keys)


def _is_pbf(path: Path) -> bool:
    with path.open("rb") as file:
        return b"OSMHeader" in file.read(32)


def _read_xml(path: Path, keys: tuple[str, ...]) -> OsmMap:
    """Two passes: the ways, and then only the nodes that they use."""
    ways: dict[object, Element] = {}
    restrictions, bounds = [], list[float]()
    try:
        for element in _elements(path):
            if element.tag == "way" and any(_tag(element, key) for key in keys):
                ways[element.get("id", element)] = element
            elif element.tag == "relation" and _tag(element, "type") == "restriction":
                restrictions.append(element)
            elif element.tag == "bounds":
                bounds += (float(element.attrib[name]) for name in BOUNDS)
            elif element.tag == "remark" and "error" in (remark := (element.text or "").strip()):
                raise InputError(f"is cut short, as Overpass says ({remark:.200}); export a smaller area")
        nodes, points_deg = _read_nodes(path, {name for way in ways.values() for name in _node_ids(way)})
        if not len(points_deg):
            raise InputError("holds no OpenStreetMap nodes; export an area that has roads, with their nodes")
        origin = origin_amid(np.reshape(bounds, (-1, 2)) if bounds else points_deg)
    except (KeyError, ValueError) as error:
        raise InputError(f"has a node or bounds that are wrong ({error!r:.80}); export it again") from error
    bounds_deg = tuple(bounds) if len(bounds) == len(BOUNDS) else None
    return OsmMap(nodes, list(ways.values()), restrictions, origin, bounds_deg)


def _read_nodes(path: Path, wanted: set[str]) -> tuple[dict[str, Element], Floats]:
    """The wanted nodes, and the positions of all. Overpass may repeat a node without its tags."""
    nodes: dict[str, Element] = {}
    points_deg = array("d")
    for element in _elements(path):
        for node in _nodes_in(element):
            points_deg.extend(_lonlat(node))
            if (name := node.attrib["id"]) in wanted and len(node) >= len(nodes.get(name, ())):
                nodes[name] = node
    return nodes, np.reshape(points_deg, (-1, 2))


def _nodes_in(element: Element) -> Iterator[Element]:
    """Overpass's `out geom` writes positions inside the ways instead of as nodes."""
    if element.tag == "node" and "lon" in element.attrib:
        yield element
    elif element.tag == "way":
        for point in (each.attrib for each in element.iter("nd") if "lon" in each.attrib):
            yield Element("node", id=point["ref"], lon=point["lon"], lat=point["lat"])


def _elements(path: Path) -> Iterator[Element]:
    """The root's children, streamed, without those that an editor marks as deleted."""
    with open_bytes(path) as file:
        events = iterparse(file, ("start", "end"))
        _, root = next(events)
        depth = 0
        for event, element in events:
            depth += 1 if event == "start" else -1
            if depth == 0:
                root.clear()
                if element.get("action") != "delete" and element.get("visible") != "false":
                    yield element


def _tag(element: Element, key: str) -> str:
    return next((tag.get("v", "") for tag in element.iter("tag") if tag.get("k") == key), "")


def _node_ids(way: Element) -> list[str]:
    return [node.attrib["ref"] for node in way.iter("nd")]


def _lonlat(node: Element) -> tuple[float, float]:
    return float(node.attrib["lon"]), float(node.attrib["lat"])


def _ways_as_xml(pbf: Path, xml: Path, keys: tuple[str, ...]) -> Path:
    try:
        import osmium
    except ImportError as error:
        raise CoopSearchError(
            "reading .osm.pbf needs osmium; run `pip install 'coop_search[sumo]'`"
        ) from error
    try:
        source = osmium.io.File(str(pbf), "pbf")
        with osmium.BackReferenceWriter(xml, source, remove_tags=False) as writer:
            for way in osmium.FileProcessor(source, osmium.osm.WAY).with_filter(
                osmium.filter.KeyFilter(*keys)
            ):
                writer.add(way)
    except RuntimeError as error:
        raise InputError(f"is cut short or damaged ({error}); download it again") from error
    return xml
