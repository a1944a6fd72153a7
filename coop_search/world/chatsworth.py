"""The bundled world: SUMO traffic on a schematic of Chatsworth. See docs/reference/chatsworth.md."""

from collections.abc import Callable
from functools import cache
from importlib.resources import files
from pathlib import Path

from coop_search.formats.traffic.packed import read_packed
from coop_search.formats.traffic.recorded import Traffic
from coop_search.models.site.settings import Origin

CHATSWORTH = Origin(latitude_deg=34.265, longitude_deg=-118.603)


class _BundledTraffic(Traffic):
    def __reduce__(self) -> tuple[Callable[[], Traffic], tuple[()]]:
        """Every worker has its own copy, so none is sent."""
        return chatsworth_traffic, ()


@cache
def chatsworth_traffic() -> Traffic:
    traffic = read_packed(Path(str(files("coop_search.data") / "chatsworth.npz")))
    return _BundledTraffic(traffic.vehicles, traffic.times_s, traffic.positions_m, traffic.roads_m)
