"""Random trips that favour big roads, with through traffic on those that leave the map."""

from pathlib import Path
from typing import NamedTuple
from xml.sax.saxutils import quoteattr

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order, connected_components

from coop_search.core.arrays import Bools, Floats, Ints
from coop_search.formats.sumo_network import Network

MAIN_ROAD_MPS = 15.0
FREEWAY_MPS = 25.0
FREEWAY_STOPS = 0.01  # of a street's, per metre: few trips start or end on a freeway
GATE_LENGTH_M = 2500.0  # where a main road leaves the map, it stands for this much more road
SURPLUS = 1.5


class Terminals(NamedTuple):
    """For each edge, the odds that a trip starts (or ends) along it, and where it meets the map's rim."""

    along: Floats
    at_gate: Floats

    def draw(self, count: int, random: np.random.Generator) -> tuple[Ints, Bools]:
        odds = np.concatenate(self)
        gates, edges = np.divmod(random.choice(len(odds), count, p=odds / odds.sum()), len(self.along))
        return edges, gates == 1


def write_trips(
    network: Network, vehicles: int, end_s: float, random: np.random.Generator, path: Path
) -> None:
    """More trips than it takes to keep `vehicles` on the road: SUMO drops those over its cap."""
    starts, ends = _terminals(network)
    trip_s = _quick_trip_s(network, starts.draw(1000, random)[0], ends.draw(1000, random)[0])
    count = int(SURPLUS * vehicles * end_s / trip_s) + vehicles
    departures_s = np.sort(random.uniform(0, end_s, count))
    names = [quoteattr(edge.name) for edge in network.edges]
    trips = zip(departures_s, *starts.draw(count, random), *ends.draw(count, random), strict=True)
    with path.open("w", encoding="utf-8") as file:
        file.write("<routes>\n")
        file.writelines(
            f'<trip id="{number}" depart="{depart_s:.1f}" from={names[start]} to={names[end]} '
            f'departLane="best" departSpeed="max" departPos="{"base" if enters else "random"}" '
            f'arrivalPos="{"max" if leaves else "random"}"/>\n'
            for number, (depart_s, start, enters, end, leaves) in enumerate(trips)
        )
        file.write("</routes>\n")


def _quick_trip_s(network: Network, starts: Ints, ends: Ints) -> float:
    """The mean time of these trips as the crow flies."""
    from_m = np.array([network.junctions_m[network.edges[edge].ends[0]] for edge in starts])
    to_m = np.array([network.junctions_m[network.edges[edge].ends[1]] for edge in ends])
    speed_mps = np.mean([network.edges[edge].speed_mps for edge in starts])
    return max(float(np.linalg.norm(to_m - from_m, axis=1).mean() / speed_mps), 5.0)


def _terminals(network: Network) -> tuple[Terminals, Terminals]:
    """Starts and ends, on the edges that lead to and from the largest connected part of the network."""
    edges, indices = network.edges, np.arange(len(network.edges))
    sources, targets = np.array(network.turns, np.int64).reshape(-1, 2).T
    turns = csr_array((np.ones(len(sources)), (sources, targets)), shape=(len(edges), len(edges)))
    onward = np.array([edges[first].ends[0] != edges[then].ends[1] for first, then in network.turns], bool)
    lanes, speeds_mps, lengths_m = np.array([(edge.lanes, edge.speed_mps, edge.length_m) for edge in edges]).T
    kerbs_m = lengths_m * np.where(speeds_mps >= FREEWAY_MPS, FREEWAY_STOPS, 1)
    _, parts = connected_components(turns, connection="strong")
    hub = int(np.argmax(parts == np.bincount(parts, lengths_m).argmax()))

    def terminals(links: csr_array, continued: Ints) -> Terminals:
        linked = np.isin(indices, breadth_first_order(links, hub, return_predecessors=False))
        gates = ~np.isin(indices, continued) & (speeds_mps >= MAIN_ROAD_MPS)
        importance = linked * lanes * speeds_mps**2
        return Terminals(importance * kerbs_m, importance * gates * GATE_LENGTH_M)

    return terminals(turns.T.tocsr(), targets[onward]), terminals(turns, sources[onward])
