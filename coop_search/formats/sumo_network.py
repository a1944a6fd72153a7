"""SUMO road networks (.net.xml): the roads open to cars, and their place on Earth."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from xml.etree.ElementTree import Element, iterparse

import numpy as np
import shapely

from coop_search.core.arrays import Floats
from coop_search.core.errors import InputError
from coop_search.formats.streams import open_bytes, reading
from coop_search.models.site.earth import origin_of_offset
from coop_search.models.site.settings import Origin

MAX_NETWORK_BYTES = 2_000_000_000
DRAWING_TOLERANCE_M = 2.0


@dataclass(frozen=True)
class Edge:
    """One direction of a road between two junctions."""

    name: str
    ends: tuple[str, str]  # junctions
    lanes: int
    speed_mps: float
    length_m: float
    shape_m: Floats


@dataclass(frozen=True)
class Network:
    """The edges open to cars, in the network's own metres."""

    edges: list[Edge]
    turns: list[tuple[int, int]]  # from one edge onto another, by index
    junctions_m: dict[str, tuple[float, float]]
    origin: Origin | None
    offset_m: tuple[float, float]  # what was added to the projection's metres

    def line_m(self, edge: Edge) -> Floats:
        """From junction to junction."""
        return np.array([self.junctions_m[edge.ends[0]], *edge.shape_m, self.junctions_m[edge.ends[1]]])

    @cached_property
    def roads_m(self) -> tuple[Floats, ...]:
        """Lines to draw: one for the two ways of a street."""
        streets = {(frozenset(edge.ends), round(edge.length_m / 50)): edge for edge in self.edges}
        lines = [shapely.LineString(self.line_m(edge)) for edge in streets.values()]
        joined = shapely.get_parts(shapely.line_merge(shapely.MultiLineString(lines)))
        return tuple(map(shapely.get_coordinates, shapely.simplify(joined, DRAWING_TOLERANCE_M)))


def read_network(path: Path) -> Network:
    edges: list[Edge] = []
    indices: dict[str, int] = {}
    turns, junctions_m, origin, offset_m = set(), {}, None, (0.0, 0.0)
    with reading(path, MAX_NETWORK_BYTES), open_bytes(path) as file:
        try:
            for _, element in iterparse(file):
                values = element.attrib
                if element.tag == "location":
                    east_m, north_m = map(float, values["netOffset"].split(",")[:2])
                    offset_m = east_m, north_m
                    origin = _origin(values.get("projParameter", "!"), offset_m)
                elif element.tag == "edge" and (edge := _edge(element)):
                    indices[edge.name] = len(edges)
                    edges.append(edge)
                elif element.tag == "junction":
                    junctions_m[values["id"]] = float(values["x"]), float(values["y"])
                elif element.tag == "connection" and values["from"] in indices and values["to"] in indices:
                    turns.add((indices[values["from"]], indices[values["to"]]))
                if element.tag != "lane":
                    element.clear()
        except (KeyError, ValueError) as error:
            raise InputError(
                f"is not a whole SUMO network ({error!r}); make it again with netconvert"
            ) from error
        if not edges or any(end not in junctions_m for edge in edges for end in edge.ends):
            raise InputError("holds no SUMO network with roads open to cars; choose another map")
    return Network(edges, sorted(turns), junctions_m, origin, offset_m)


def _edge(element: Element) -> Edge | None:
    lanes = [lane.attrib for lane in element.iter("lane") if _takes_cars(lane)]
    if not lanes or element.get("function", "normal") != "normal":
        return None
    values, lane = element.attrib, lanes[-1]
    shape_m = np.array([point.split(",")[:2] for point in values.get("shape", "").split()], float)
    ends = values["from"], values["to"]
    return Edge(values["id"], ends, len(lanes), float(lane["speed"]), float(lane["length"]), shape_m)


def _takes_cars(lane: Element) -> bool:
    cars = {"passenger", "all"}
    return bool(cars & set(lane.get("allow", "all").split())) and not cars & set(
        lane.get("disallow", "").split()
    )


def _origin(projection: str, offset_m: tuple[float, float]) -> Origin | None:
    """From the projection and the offset alone: many networks' `origBoundary` is wrong."""
    try:
        return origin_of_offset(projection, offset_m) if len(projection) > 1 else None
    except (InputError, ValueError):
        return None
