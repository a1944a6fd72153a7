"""OpenStreetMap files, made ready for netconvert."""

from array import array
from dataclasses import dataclass
from pathlib import Path
from xml.parsers import expat

import numpy as np

from coop_search.core.earth import origin_amid
from coop_search.core.errors import CoopSearchError, InputError
from coop_search.core.place_settings import Origin
from coop_search.formats.streams import open_bytes, reading

MAX_XML_BYTES = 2_000_000_000
MAX_PBF_BYTES = 100_000_000
BOUNDS = ("minlon", "minlat", "maxlon", "maxlat")


@dataclass(frozen=True)
class OsmMap:
    xml: Path
    origin: Origin
    bounds_deg: tuple[float, ...] | None = None  # of the export, which long roads run far beyond


def is_pbf(head: bytes) -> bool:
    return b"OSMHeader" in head[:32]


def read_osm_xml(path: Path) -> OsmMap:
    corners, bounds = array("d"), array("d")

    def element(tag: str, attributes: dict[str, str]) -> None:
        if tag == "node" and "lon" in attributes:
            corners.extend((float(attributes["lon"]), float(attributes["lat"])))
        elif tag == "bounds":
            bounds.extend(float(attributes[name]) for name in BOUNDS)

    parser = expat.ParserCreate()
    parser.StartElementHandler = element
    with reading(path, MAX_XML_BYTES), open_bytes(path) as file:
        try:
            parser.ParseFile(file)
            if not corners:
                raise InputError("holds no OpenStreetMap nodes; export an area that has roads")
            origin = origin_amid(np.reshape(bounds or corners, (-1, 2)))
        except (KeyError, ValueError) as error:
            raise InputError(
                f"line {parser.CurrentLineNumber}: a coordinate is wrong; export it again"
            ) from error
    return OsmMap(path, origin, tuple(bounds) if len(bounds) == len(BOUNDS) else None)


def read_osm_pbf(path: Path, folder: Path) -> OsmMap:
    """netconvert reads only XML, so the roads are copied to an XML file in `folder`."""
    try:
        import osmium
    except ImportError as error:
        raise CoopSearchError(
            "reading .osm.pbf needs osmium; run `pip install 'coop_search[sumo]'`"
        ) from error
    xml = folder / "roads.osm"
    with reading(path, MAX_PBF_BYTES):
        try:
            source = osmium.io.File(str(path), "pbf")
            with osmium.BackReferenceWriter(xml, source, remove_tags=False) as writer:
                for way in osmium.FileProcessor(source, osmium.osm.WAY).with_filter(
                    osmium.filter.KeyFilter("highway")
                ):
                    writer.add(way)
        except RuntimeError as error:
            raise InputError(f"is cut short or damaged ({error}); download it again") from error
        return read_osm_xml(xml)
