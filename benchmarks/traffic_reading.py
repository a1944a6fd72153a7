"""Reading floating car data: against sumolib, and as the file grows."""

import argparse
import multiprocessing
import resource
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from coop_search.formats.traffic_file import read_traffic
from coop_search.world.replay import Stretches, TrafficReplay

TOWN, CITY = 181, 5000  # vehicles at a time
TRIP_S = 300
SMALL_MB = 100
XML_ROW = (
    '        <vehicle id="{1}" x="{2:.2f}" y="{3:.2f}" angle="90.00" type="DEFAULT_VEHTYPE" speed="12.00" '
    'pos="186.19" lane="561_0" slope="0.00"/>\n'
)
CSV_ROW = "{0}.00;{1};{2:.2f};{3:.2f};90.00;DEFAULT_VEHTYPE;12.00;186.19;561_0;;0.00\n"
CSV_HEADER = "timestep_time;" + ";".join(
    f"vehicle_{name}" for name in ("id", "x", "y", "angle", "type", "speed", "pos", "lane", "edge", "slope")
)


def write_fcd(path: Path, megabytes: int, vehicles: int) -> None:
    """SUMO's default attributes."""
    xml = path.suffix == ".xml"
    starts_m = np.random.default_rng(0).uniform(-2500, 2500, (vehicles, 2))
    with path.open("w") as file:
        file.write("<fcd-export>\n" if xml else f"{CSV_HEADER}\n")
        second = 0
        while file.tell() < megabytes * 1e6:
            trips, driven_s = np.divmod(second + np.arange(vehicles), TRIP_S)
            names, points_m = trips * vehicles + np.arange(vehicles), starts_m + 8.5 * driven_s[:, None]
            row = (XML_ROW if xml else CSV_ROW).format
            rows = "".join(map(row, [second] * vehicles, names.tolist(), *points_m.T.tolist()))
            file.write(f'    <timestep time="{second}.00">\n{rows}    </timestep>\n' if xml else rows)
            second += 1
        file.write("</fcd-export>\n" if xml else "")


def ours(path: Path) -> int:
    return len(read_traffic(path).times_s)


def sumolib_general(path: Path) -> int:
    import sumolib

    steps = sumolib.xml.parse(str(path), "timestep")
    return len(
        [(float(step.time), car.id, float(car.x), float(car.y)) for step in steps for car in step.vehicle]
    )


def sumolib_fast(path: Path) -> int:
    """A regular expression for each line, which needs the attributes in a known order."""
    import sumolib

    rows = sumolib.xml.parse_fast_nested(str(path), "timestep", ["time"], "vehicle", ["id", "x", "y"])
    return len([(float(step.time), car.id, float(car.x), float(car.y)) for step, car in rows])


def _measure(read: Callable[[Path], int], path: Path) -> tuple[int, float, float]:
    start_s = time.process_time()
    fixes = read(path)
    return (
        fixes,
        time.process_time() - start_s,
        resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6,
    )


def measure(read: Callable[[Path], int], path: Path) -> float:
    """Prints the fixes, CPU time and peak memory of a fresh process, and returns its seconds per byte."""
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        fixes, taken_s, peak_mb = pool.apply(_measure, (read, path))
    size = path.stat().st_size
    print(
        f"{read.__name__:<16}{size / 1e6:6.0f} MB {path.suffix}{fixes:12,} fixes"
        f"{taken_s:7.2f} s{peak_mb:6.0f} MB peak"
    )
    return taken_s / size


def replay_step_us(path: Path) -> float:
    traffic = read_traffic(path)
    replay = TrafficReplay(traffic, Stretches.of(traffic, None), traffic.span_s - 50)
    replay.at(0.0)
    start_s = time.process_time()
    for step in range(1, 101):
        replay.at(step / 2)
    return (time.process_time() - start_s) * 1e4


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=1000, help="size of the large files")
    large_mb = parser.parse_args().megabytes
    with TemporaryDirectory() as folder:
        for ending, vehicles in ((".xml", TOWN), (".csv", CITY)):
            small, large = Path(folder, f"small{ending}"), Path(folder, f"large{ending}")
            write_fcd(small, SMALL_MB, vehicles)
            write_fcd(large, large_mb, vehicles)
            own_s = measure(ours, small)
            for peer in (sumolib_general, sumolib_fast) if ending == ".xml" else ():
                print(f"  ours is {measure(peer, small) / own_s:.1f} times as fast")
            print(f"  time per byte is {measure(ours, large) / own_s:.2f} times the small file's")
        steps_us = " and ".join(f"{replay_step_us(path):.0f}" for path in (small, large))
        print(f"A replay step with {CITY:,} targets takes {steps_us} us on the small and the large CSV")


if __name__ == "__main__":
    main()
