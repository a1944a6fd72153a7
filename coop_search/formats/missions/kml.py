"""A mission as KML, to look at in Google Earth or a mapping app."""

import html
from collections.abc import Iterable
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.formats.missions.flight_plan import FlightPlan

YELLOW, GREEN, RED = "ff00ffff", "ff00c000", "ff0000ff"  # alpha, blue, green, red


def kml_text(plan: FlightPlan, scenario_name: str, notes: Iterable[str]) -> str:
    """With no terrain the path's height above the sea is unknown, so it is drawn on the ground."""
    root = Element("kml", xmlns="http://www.opengis.net/kml/2.2")
    document = SubElement(root, "Document")
    SubElement(document, "name").text = f"{plan.name} of {''.join(filter(str.isprintable, scenario_name))}"
    SubElement(document, "description").text = "".join(f"<p>{html.escape(note)}</p>" for note in notes)
    path = SubElement(_placemark(document, plan.name, YELLOW), "LineString")
    SubElement(path, "tessellate").text = "1"
    SubElement(path, "altitudeMode").text = "absolute" if plan.knows_terrain else "clampToGround"
    _add_coordinates(path, plan, plan.waypoints_m)
    _add_coordinates(
        SubElement(_placemark(document, "take-off", YELLOW), "Point"), plan, plan.takeoff_m[None]
    )
    zones = [("no-fly zone", RED, zone_m) for zone_m in plan.fence.zones_m]
    for name, colour, ring_m in [("fence", GREEN, plan.fence.outline_m), *zones]:
        polygon = SubElement(_placemark(document, name, colour), "Polygon")
        ring = SubElement(SubElement(polygon, "outerBoundaryIs"), "LinearRing")
        _add_coordinates(ring, plan, np.vstack([ring_m, ring_m[0]]))
    indent(root)
    return tostring(root, encoding="utf-8", xml_declaration=True).decode() + "\n"


def _placemark(document: Element, name: str, colour: str) -> Element:
    placemark = SubElement(document, "Placemark")
    SubElement(placemark, "name").text = name
    style = SubElement(placemark, "Style")
    line = SubElement(style, "LineStyle")
    SubElement(line, "color").text = colour
    SubElement(line, "width").text = "2"
    SubElement(SubElement(style, "PolyStyle"), "fill").text = "0"
    return placemark


def _add_coordinates(geometry: Element, plan: FlightPlan, points_m: Floats) -> None:
    rows = np.column_stack([plan.degrees(points_m)[:, ::-1], points_m[:, 2:]])
    SubElement(geometry, "coordinates").text = " ".join(
        ",".join(f"{each:.7f}" for each in row) for row in rows
    )
