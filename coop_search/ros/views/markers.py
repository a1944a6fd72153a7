"""The parts of a picture as a serialised MarkerArray."""

import math
import struct
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from geometry_msgs.msg import Point
from rclpy.serialization import deserialize_message, serialize_message
from visualization_msgs.msg import Marker, MarkerArray

from coop_search.core.arrays import Floats
from coop_search.core.palette import rgb_of
from coop_search.formats.ros_encoding import MAP_FRAME
from coop_search.ros.views.page import LETTER_WIDTH, Mesh, Page, Part, Text

LEVEL_PIXELS, MOST_LEVEL_M = 0.05, 5.0  # between levels; RViz's view from above is 500 m up
SPACE, DESCENT = 0.28, 0.07  # as shares of a text's size
# Making a Point for each corner would take most of the time. So a marker is serialised with a stand-in, and
# its corners and colours are put in from arrays. They take multiples of 8 bytes, which keeps CDR aligned.
STAND_IN = Point(x=-math.inf, y=math.inf, z=-math.inf)
STAND_IN_BYTES = struct.pack("=IdddI", 1, STAND_IN.x, STAND_IN.y, STAND_IN.z, 0)


def serialised(parts: Iterable[Part], page: Page, lifetimes_s: Mapping[str, int]) -> bytes:
    """It starts by deleting all markers, so that it is the whole of its topic. Lifetimes go by name."""
    markers, arrays = [Marker(action=Marker.DELETEALL)], [b""]
    meshes: dict[tuple[str, float, bool], list[Mesh]] = defaultdict(list)
    for part in parts:
        if isinstance(part, Mesh):
            meshes[part.name, part.level, bool((part.rgba[..., 3] < 1).any())].append(part)
        elif part.text.strip() and math.isfinite(sum(part.place)):
            markers.append(_text(part, page))
    for (name, level, is_clear), alike in meshes.items():
        if array := _corners_and_colours(alike, page):
            markers.append(_triangles(name, level, is_clear, page))
            arrays.append(array)
    for number, marker in enumerate(markers):
        marker.id, marker.header.frame_id = number, MAP_FRAME  # with a stamp of 0, RViz needs no TF
        marker.lifetime.sec = lifetimes_s.get(marker.ns, 0)
    between = serialize_message(MarkerArray(markers=markers)).split(STAND_IN_BYTES)
    return b"".join(piece for pair in zip(arrays, between, strict=True) for piece in pair)


def as_markers(parts: Iterable[Part], page: Page) -> list[Marker]:
    """For a few parts that go inside another message."""
    return list(deserialize_message(serialised(parts, page, {}), MarkerArray).markers[1:])


def _corners_and_colours(meshes: Sequence[Mesh], page: Page) -> bytes:
    """RViz refuses a marker with no corners, or with one that is not finite."""
    triangles = np.concatenate([each.triangles for each in meshes])
    colours = np.concatenate([np.broadcast_to(each.rgba, (len(each.triangles), 4)) for each in meshes])
    if not np.isfinite(triangles).all():
        is_finite = np.isfinite(triangles).all(axis=(1, 2))
        triangles, colours = triangles[is_finite], colours[is_finite]
    corners_m = np.zeros((3 * len(triangles), 3))
    corners_m[:, :2] = page.offsets_m(triangles.reshape(-1, 2))
    return _sequence(corners_m) + _sequence(colours.astype(np.float32)) if len(triangles) else b""


def _sequence(rows: Floats) -> bytes:
    return struct.pack("=I", len(rows)) + rows.tobytes()


def _triangles(name: str, level: float, is_clear: bool, page: Page) -> Marker:
    """RViz does not shade triangles that each have a colour. It blends only if the marker is not opaque."""
    marker = _placed(name, Marker.TRIANGLE_LIST, page.centre_m, level, page)
    marker.scale.x = marker.scale.y = marker.scale.z = 1.0
    marker.points, marker.color.a = [STAND_IN], 0.999 if is_clear else 1.0
    return marker


def _text(text: Text, page: Page) -> Marker:
    """RViz centres a text on its widest line. So a wider line of spaces under it fixes where it starts."""
    words, place = _ascii(text.text), np.add(text.place, (0, DESCENT * text.size))
    if not text.centred:
        spaces = math.ceil((len(words) + 2) * LETTER_WIDTH / SPACE)
        words, place = f"{words}\n{' ' * spaces}", place + np.multiply((spaces * SPACE, 1), text.size / 2)
    marker = _placed(
        text.name, Marker.TEXT_VIEW_FACING, page.centre_m + page.offsets_m(place), text.level, page
    )
    marker.text, marker.scale.z = words, float(text.size * page.pixel_m)
    marker.scale.x = 2 * SPACE * marker.scale.z  # RViz draws a space half this wide
    marker.color.r, marker.color.g, marker.color.b, marker.color.a = *rgb_of(text.colour), 1.0
    return marker


def _ascii(text: str) -> str:
    """RViz's font has no other letters."""
    letters = unicodedata.normalize("NFKD", " ".join(text.replace("µ", "u").split()))
    return "".join(each if " " <= each <= "~" else "?" for each in letters if not unicodedata.combining(each))


def _placed(name: str, kind: int, place_m: Floats, level: float, page: Page) -> Marker:
    """Its name is its namespace, so RViz can hide it by name."""
    marker = Marker(ns=name, type=kind)
    marker.pose.position.x, marker.pose.position.y = place_m.tolist()
    marker.pose.position.z = float(level * min(LEVEL_PIXELS * page.pixel_m, MOST_LEVEL_M))
    return marker
