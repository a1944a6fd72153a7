"""replay.html, in a real browser."""

import re

import numpy as np
import pyproj
import pytest
from browser import inspect

from coop_search.core.scene import (
    Label,
    Labels,
    Notice,
    Paths,
    Points,
    Raster,
    Scene,
    Vehicles,
    VehicleState,
)
from coop_search.formats.frames import FrameSampler
from coop_search.models.site.settings import Origin
from coop_search.study.drawing.page import write_page

AWKWARD = "</script><b>$& <!-- SCRIPTS_GO_HERE DATA_GOES_HERE"
TOOLS = """
const frame = document.querySelector("iframe"), page = frame.contentDocument, inner = frame.contentWindow;
const canvas = page.querySelector("canvas"), byId = (id) => page.getElementById(id);
const at = ([x, y]) => {
  const { left, top } = canvas.getBoundingClientRect();
  return { clientX: left + x, clientY: top + y, bubbles: true, cancelable: true };
};
const touch = (type, pixel, pointerId = 1) =>
  canvas.dispatchEvent(new inner.PointerEvent(`pointer${type}`, { ...at(pixel), pointerId }));
const key = (key) => canvas.dispatchEvent(new inner.KeyboardEvent("keydown", { key, bubbles: true }));
const wheel = (pixel, deltaY) =>
  canvas.dispatchEvent(new inner.WheelEvent("wheel", { ...at(pixel), deltaY }));
const place = (pixel) => { touch("move", pixel, 9); return byId("place").textContent; };
const middleOf = (colour) => {
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height), found = [];
  for (let i = 0; i < data.length / 4; i++) {
    if (colour.every((level, channel) => data[4 * i + channel] === level)) found.push(i);
  }
  const mean = (of) => found.reduce((sum, i) => sum + of(i), 0) / found.length + 0.5;
  return [mean((i) => i % canvas.width), mean((i) => Math.floor(i / canvas.width))];
};
const look = () => {
  const dot = middleOf([255, 0, 255]);
  const bar = [byId("length").textContent, byId("bar").getBoundingClientRect().width];
  return { dot, cell: middleOf([0, 0, 255]), place: place(dot), bar };
};
"""


def visit(folder, pages, script):
    """What the script returns on each page."""
    for index, frames in enumerate(pages):
        write_page(frames, folder / f"{index}.html")
    (folder / "inspector.html").write_text(
        f"""<script>const found = [];
        function examine() {{ {TOOLS} {script} }}
        function next(frame) {{
          found.push(examine());
          if (found.length < {len(pages)}) frame.src = `${{found.length}}.html`;
          else document.body.textContent = JSON.stringify(found);
        }}</script><iframe src="0.html" width="1100" height="700" onload="next(this)"></iframe>"""
    )
    return inspect(folder / "inspector.html")


def numbers(text):
    return [float(each) for each in re.findall(r"-?\d+\.?\d*", text)]


def marked(side_m=1000.0, origin=None):
    """A dot, and a cell whose middle is 3% of the side east and north of it."""
    box_m, mask = (-side_m / 2, 0, side_m / 2, side_m), np.zeros((50, 50))
    mask[26, 26] = 1
    layers = (
        Raster("cell", lambda: mask, box_m, peak_colour="#0000ff"),
        Points("dot", lambda: np.array([(0, side_m / 2)]), colour="#ff00ff", radius_px=5),
    )
    return FrameSampler(Scene("", box_m, layers, dict), origin).frames(0.0)


def test_every_way_to_zoom_and_pan_keeps_the_scale_and_the_read_out_true(tmp_path):
    script = """
    const acts = {
      start() {},
      wheel() { wheel(look().dot, -150); },
      button() { byId("in").click(); },
      out() { byId("out").click(); },
      plus() { key("+"); },
      minus() { key("-"); },
      arrow() { key("ArrowRight"); },
      drag() { touch("down", [50, 50]); touch("move", [80, 10]); touch("up", [80, 10]); },
      pinch() {
        const [x, y] = look().dot;
        touch("down", [x - 20, y], 1); touch("down", [x + 20, y], 2);
        touch("move", [x - 60, y], 1); touch("move", [x + 60, y], 2);
        touch("up", [x, y], 1); touch("up", [x, y], 2);
      },
      reset() { byId("reset").click(); },
      zero() { key("+"); key("ArrowUp"); key("0"); },
    };
    return Object.fromEntries(Object.entries(acts).map(([name, act]) => (act(), [name, look()])));"""
    (views,) = visit(tmp_path, [marked()], script)
    per_m, dots = {}, {name: np.array(view["dot"]) for name, view in views.items()}
    for name, view in views.items():
        per_m[name] = np.mean((view["cell"] - dots[name]) * (1, -1)) / 30
        assert numbers(view["place"]) == pytest.approx([0, 500], abs=1.5 / per_m[name] + 0.5), name
        text, width = view["bar"]
        assert width / numbers(text)[0] == pytest.approx(per_m[name], rel=0.05), name
        assert 60 < width <= 200
    zooms = np.array(list(per_m.values()))
    assert zooms[1:9] / zooms[:8] == pytest.approx([1.57, 1.5, 1 / 1.5, 1.5, 1 / 1.5, 1, 1, 3], rel=0.06)
    assert dots["wheel"] == pytest.approx(dots["start"], abs=1.5)
    assert dots["arrow"] - dots["minus"] == pytest.approx([-60, 0], abs=1)
    assert dots["drag"] - dots["arrow"] == pytest.approx([30, -40], abs=1)
    assert dots["pinch"] == pytest.approx(dots["drag"], abs=1.5)
    assert views["reset"] == views["zero"] == views["start"]


def test_latitude_and_longitude_are_pyprojs(tmp_path):
    places = [
        (34.25, -118.6, None, 5000),
        (-16.8, 179.99, None, 70_000),
        (89.9, 20, None, 70_000),
        (54.5, -3.1, "EPSG:27700", 20_000),
        (-33.9, 151.2, "EPSG:32756", 300_000),
    ]
    pages = [
        marked(side_m, Origin(latitude_deg=latitude, longitude_deg=longitude, projection=projection))
        for latitude, longitude, projection, side_m in places
    ]
    script = """
    const corners = () => [[5, 5], [700, 20], [30, 500], [400, 300]].map(place), whole = corners();
    for (let turn = 0; turn < 12; turn++) wheel([600, 100], -200);
    return [...whole, ...corners()];"""
    for (latitude, longitude, projection, _), texts in zip(
        places, visit(tmp_path, pages, script), strict=True
    ):
        system = projection or f"+proj=tmerc +lat_0={latitude} +lon_0={longitude} +datum=WGS84"
        project = pyproj.Transformer.from_crs("OGC:CRS84", system).transform
        for east_m, north_m, *degrees in map(numbers, texts):
            read_m = np.subtract(project(*degrees[::-1]), project(longitude, latitude))
            assert read_m == pytest.approx([east_m, north_m], abs=0.7)


def test_each_frame_has_its_words_and_they_stay_text(tmp_path):
    now = {"s": 0}
    layers = (
        Raster(AWKWARD, lambda: np.ones((2, 2)), (0, 0, 9, 9), quantity=AWKWARD),
        Labels("labels", lambda: [Label(5, 5, AWKWARD)]),
        Paths("paths"),
        Vehicles("vehicles"),
    )
    scene = Scene(
        AWKWARD,
        (0, 0, 9, 9),
        layers,
        lambda: {AWKWARD: np.array([(0, 5, 5, 0.0)]), "unheard": np.empty((0, 4))},
        status=lambda: f"{now['s']} {AWKWARD}",
        team=lambda: {AWKWARD: VehicleState("searching", None, 9.0 * now["s"], "silent" * now["s"])},
        notices=lambda: [Notice(AWKWARD, is_warning=True)] * now["s"],
    )
    (sampler := FrameSampler(scene)).offer(0)
    now["s"] = 1
    script = """
    const written = [], texts = (query) => [...page.querySelectorAll(query)].map((each) => each.textContent);
    inner.CanvasRenderingContext2D.prototype.fillText = (text) => written.push(text);
    return [0, 1].map((value) => {
      Object.assign(byId("slider"), { value }).dispatchEvent(new Event("input"));
      return {
        heading: texts("h1, #status"), lines: texts("li"), warnings: texts(".warning"),
        map: written.splice(0), markup: texts("b"),
        place: place([9, 9]), bar: page.querySelector("label + img").naturalWidth,
      };
    });"""
    ((before, after),) = visit(tmp_path, [sampler.frames(1)], script)
    assert (before["heading"], after["heading"]) == ([AWKWARD, f"0 {AWKWARD}"], [AWKWARD, f"1 {AWKWARD}"])
    assert before["lines"] == [f"{AWKWARD}: searching, heard 0 s ago", "unheard"]
    assert after["warnings"] == [f"{AWKWARD}: silent, searching, heard 9 s ago", AWKWARD]
    assert (before["map"], after["map"]) == ([AWKWARD, AWKWARD], [f"{AWKWARD}: silent", AWKWARD])
    assert before["warnings"] == after["markup"] == []
    assert "latitude" not in after["place"]
    assert after["bar"] > 100
