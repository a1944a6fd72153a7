import re
from dataclasses import replace

import numpy as np
import pytest

from coop_search.core.errors import InputError
from coop_search.drivers.camera.lens import Calibration, Lens
from coop_search.models.settings import SensorSettings

PLAIN = Calibration((1920, 1080), (1100, 0, 930, 0, 1090, 560, 0, 0, 1))
NARROW = SensorSettings(fov_deg=(30, 20), width_px=200)
RAYS = np.array([(0.6, -0.4), (-0.3, 0.45), (0.0, 0.0)])


# The pixels are those that OpenCV's projectPoints and fisheye.projectPoints give.
@pytest.mark.parametrize(
    ("model", "d", "pixels"),
    [
        ("plumb_bob", (-0.3, 0.1, 0.003, -0.002, -0.01), [(1499.646, 184.633), (624.286, 1014.402)]),
        (
            "rational_polynomial",
            (0.5, -0.2, 0.001, 0.002, 0.03, 0.8, -0.1, 0.02),
            [(1506.066, 180.77), (626.599, 1012.24)],
        ),
        ("equidistant", (-0.04, 0.02, -0.01, 0.003), [(1494.324, 187.204), (630.141, 1005.699)]),
    ],
)
def test_distortion_is_undone_as_opencv_applies_it(model, d, pixels):
    lens = Lens(replace(PLAIN, distortion_model=model, d=d), NARROW)
    assert lens.rays(np.array([*pixels, (930, 560)])) == pytest.approx(RAYS, abs=1e-5)


def test_binning_a_region_of_interest_and_rectified_pictures():
    cropped = Lens(replace(PLAIN, binning=(2, 2), roi_px=(200, 100, 1600, 900)), NARROW)
    assert cropped.rays((RAYS * (1100, 1090) + (730, 460)) / 2) == pytest.approx(RAYS)
    assert cropped.size_px.tolist() == [800, 450]
    calibration = replace(PLAIN, d=(-0.2, 0, 0, 0, 0), p=(900, 0, 950, 0, 0, 905, 550, 0, 0, 0, 1, 0))
    rectified = Lens(calibration, NARROW.model_copy(update={"rectified": True}))
    assert rectified.rays(RAYS * (900, 905) + (950, 550)) == pytest.approx(RAYS)


@pytest.mark.parametrize("k1", [0, 0.2, -0.4])
def test_a_field_of_view_that_the_picture_lacks_is_refused_with_one_that_it_has(k1):
    calibration = replace(PLAIN, d=(k1, 0, 0, 0, 0))
    with pytest.raises(InputError, match=r"less than sensor\.fov_deg") as refusal:
        Lens(calibration, SensorSettings(fov_deg=(110, 90)))
    fov_deg = tuple(map(float, re.findall(r"\d+", str(refusal.value))))
    Lens(calibration, SensorSettings(fov_deg=fov_deg, width_px=1000))
    if not k1:  # the nearer edge of each pair decides
        assert fov_deg == tuple(np.floor(2 * np.degrees(np.arctan([930 / 1100, 520 / 1090]))))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"k": (0,) * 9}, "no calibration"),
        ({"d": (np.nan,)}, "no calibration"),
        ({"distortion_model": "omni", "d": (0.1,)}, "'omni'"),
        ({"k": (1100, 0, -50, 0, 1090, 560, 0, 0, 1)}, "principal point"),
        ({"binning": (4, 4)}, "sensor.width_px; set that to 385"),
    ],
)
def test_a_calibration_that_cannot_serve_is_named(change, message):
    with pytest.raises(InputError, match=message):
        Lens(replace(PLAIN, **change), SensorSettings())
