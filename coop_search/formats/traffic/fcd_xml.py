"""SUMO's floating car data as XML, streamed."""

import math
import re
from typing import BinaryIO
from xml.parsers import expat

from coop_search.core.errors import InputError
from coop_search.formats.traffic.fixes import SPEEDS_KEPT, Fixes
from coop_search.formats.traffic.note import NOTE_NAME, Note

CHUNK_BYTES = 1 << 20
OPTION = re.compile(r'<([\w.-]+) value="([^"]*)"')


def read_fcd_xml(file: BinaryIO) -> Fixes:
    """Persons and containers are targets too, except while a vehicle carries them."""
    fixes = Fixes()
    numbers, speeds = fixes.numbers, fixes.speeds
    add_vehicle, add_time, add_coordinate = fixes.vehicles.append, fixes.times_s.append, fixes.points.append
    now_s = math.nan
    carrier: dict[str, str] = {}
    wants_speeds = True

    def root(tag: str, attributes: dict[str, str]) -> None:
        if tag != "fcd-export":
            raise InputError(
                f"is <{tag}> XML, not SUMO's <fcd-export>; `coop-search traffic` makes traffic from a map"
            )
        parser.StartElementHandler = element

    def element(tag: str, attributes: dict[str, str]) -> None:
        nonlocal now_s, carrier
        if tag == "vehicle":
            name, carrier = attributes["id"], attributes
        elif tag == "person" or tag == "container":
            if _rides(attributes, carrier):
                return
            name = f"{tag} {attributes['id']}"
        else:
            if tag == "timestep":
                now_s, carrier = sumo_seconds(attributes["time"]), {}
            elif "value" in attributes:
                fixes.sumo_options[tag] = attributes["value"]
            return
        add_coordinate(float(attributes["x"]))
        add_coordinate(float(attributes["y"]))
        add_time(now_s)
        try:
            add_vehicle(numbers[name])
        except KeyError:
            add_vehicle(numbers.setdefault(name, len(numbers)))
        if wants_speeds:
            speeds.append(float(attributes.get("speed", "nan")))

    def comment(text: str) -> None:
        if text.startswith(f" {NOTE_NAME} "):
            fixes.note = Note.parse(text.removeprefix(f" {NOTE_NAME} "))
        else:
            fixes.sumo_options.update(OPTION.findall(text))

    parser = expat.ParserCreate()
    parser.StartElementHandler, parser.CommentHandler = root, comment
    try:
        while chunk := file.read(CHUNK_BYTES):
            parser.Parse(chunk)
            fixes.check_limits()
            wants_speeds = len(speeds) < SPEEDS_KEPT
        parser.Parse(b"", True)
    except KeyError as error:
        raise InputError(
            f"line {parser.CurrentLineNumber}: has no {error} attribute; add it to SUMO's --fcd-output.attributes"
        ) from error
    except (ValueError, LookupError) as error:
        raise InputError(f"line {parser.CurrentLineNumber}: {error}; correct it") from error
    return fixes


def _rides(attributes: dict[str, str], carrier: dict[str, str]) -> bool:
    """SUMO writes a load straight after its vehicle and at the same point, and may name the vehicle."""
    return bool(attributes.get("vehicle")) or all(attributes[axis] == carrier.get(axis) for axis in "xy")


def sumo_seconds(text: str) -> float:
    """Seconds, hours:minutes:seconds or days:hours:minutes:seconds."""
    parts = text.split(":")[::-1]
    return sum(float(part) * unit_s for part, unit_s in zip(parts, (1, 60, 3600, 86_400), strict=False))
