"""From an OpenStreetMap file to a SUMO network with a town's speeds."""

from pathlib import Path

from coop_search.formats.osm_file import OsmMap
from coop_search.models.site.earth import proj_string
from coop_search.world.sumo.programs import run_program

# Lanes each way and speed in m/s where the map gives none, from the lowest right of way to the highest.
# netconvert's own speeds are those of open country: 28 m/s on a main road.
ROAD_KINDS = {
    "living_street": (1, 5.5),
    "residential": (1, 11.2),
    "unclassified": (1, 11.2),
    "tertiary_link": (1, 11.2),
    "tertiary": (1, 13.4),
    "secondary_link": (1, 13.4),
    "secondary": (2, 15.6),
    "primary_link": (1, 13.4),
    "primary": (2, 17.9),
    "trunk_link": (1, 15.6),
    "trunk": (2, 22.2),
    "motorway_link": (1, 17.9),
    "motorway": (3, 29.0),
}


def build_network(osm: OsmMap, folder: Path, source: Path) -> Path:
    """The network's metres are those of the map's origin."""
    roads, types, network = (folder / f"town.{ending}" for ending in ("osm", "typ.xml", "net.xml"))
    osm.write(roads)
    rows = (
        f'<type id="highway.{kind}" numLanes="{lanes}" speed="{speed_mps}" priority="{priority}" '
        f'oneway="{str(kind.startswith("motorway")).lower()}" allow="passenger"/>'
        for priority, (kind, (lanes, speed_mps)) in enumerate(ROAD_KINDS.items(), 1)
    )
    types.write_text(f"<types>{''.join(rows)}</types>", encoding="utf-8")
    options = {
        "osm-files": roads,
        "type-files": types,
        "output-file": network,
        "proj": proj_string(osm.origin),
        "offset.disable-normalization": True,
        "geometry.remove": True,
        "junctions.join": True,
        "ramps.guess": True,
        "tls.guess": True,
        "tls.guess.threshold": 55,  # m/s, summed over the lanes that enter: where main roads meet
        "tls.guess-signals": True,
        "tls.discard-simple": True,
        "tls.join": True,
        "tls.default-type": "actuated",
    }
    if osm.bounds_deg:
        options["keep-edges.in-geo-boundary"] = ",".join(map(str, osm.bounds_deg))
    run_program("netconvert", options, source)
    return network
