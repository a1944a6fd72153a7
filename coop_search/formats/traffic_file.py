"""Traffic files."""

from pathlib import Path

import polars as pl

from coop_search.core.traffic import Traffic


def read_traffic(path: Path) -> Traffic:
    fixes = pl.read_csv(path, separator=";").sort("vehicle_id", "timestep_time")
    times_s = fixes["timestep_time"].to_numpy()
    return Traffic(
        vehicles=fixes["vehicle_id"].rank("dense").to_numpy().astype("int64") - 1,
        times_s=times_s - times_s.min(),
        positions_m=fixes.select("vehicle_x", "vehicle_y").to_numpy(order="c"),
    )
