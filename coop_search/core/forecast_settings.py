"""The settings of the `forecast` strategy, and the prior that one of them names."""

from pathlib import Path
from typing import NamedTuple

from pydantic import Field

from coop_search.core.arrays import Floats
from coop_search.core.settings import Settings


class ForecastSettings(Settings):
    exploring: float = Field(
        1.0,
        ge=0,
        le=1000,
        description="Worth of a better map against targets in view; 0 cares only for those",
    )
    max_idle_s: float | None = Field(
        None, gt=0, le=1e6, description="Longest time that any cell may go unseen; by default no limit"
    )
    file: Path | None = Field(
        None, description="Prior: an earlier mission's map.csv, or roads as .osm, .osm.pbf or .net.xml"
    )


class Prior(NamedTuple):
    """Where targets are expected before any is seen. How many there are is learned in flight."""

    pattern: Floats  # by cell, with a mean of 1 over the area
    trust_s: Floats  # by cell, the length of a look that would tell as much; 0 where the prior is silent
