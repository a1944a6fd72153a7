import pytest
from browser import inspect
from PIL import Image

import coop_search

AWKWARD = "</script><b>$x$ & co"
INSPECTOR = """<iframe src="out/replay.html" onload="
const page = this.contentDocument, slider = page.getElementById('slider'), pictures = [];
const clock = () => page.getElementById('clock').textContent;
const look = () => pictures.push(page.querySelector('canvas').toDataURL());
const slide = (frame) => {
  slider.value = frame; slider.dispatchEvent(new Event('input')); look(); return clock();
};
const clocks = [slide(3), slide(slider.max)], boxes = [...page.querySelectorAll('label input')];
boxes.forEach((box) => { box.click(); look(); box.click(); });
look();
page.getElementById('play').click();
setTimeout(() => document.body.textContent = JSON.stringify({
  title: page.querySelector('h1').textContent, clocks, played: slider.valueAsNumber,
  layers: boxes.map((box) => box.parentNode.textContent), distinct: new Set(pictures).size,
  fetched: this.contentWindow.performance.getEntriesByType('resource').length,
}), 500)"></iframe>"""


@pytest.mark.parametrize(("scenario", "layer"), [("chatsworth", "tracks"), ("illumination", "target source")])
def test_a_run_becomes_an_animation_and_a_page_whose_controls_work(cli, tmp_path, scenario, layer):
    coop_search.load(scenario).change(duration_s=12, name=AWKWARD, seed=1).run().save(tmp_path / "out")
    assert cli("replay", "out").returncode == 0
    with Image.open(tmp_path / "out" / "replay.gif") as animation:
        assert animation.n_frames == 13

    (tmp_path / "inspector.html").write_text(INSPECTOR)
    found = inspect(tmp_path / "inspector.html")
    assert found["title"].startswith(AWKWARD)
    assert found["clocks"] == ["3 s", "12 s"]
    assert layer in found["layers"]
    assert found["distinct"] == 2 + len(found["layers"])
    assert 0 < found["played"] < 12
    assert found["fetched"] == 0


def test_a_folder_without_a_run_is_refused(cli, tmp_path):
    result = cli("replay", tmp_path)
    assert (result.returncode, "give the folder of one" in result.stderr) == (2, True)
