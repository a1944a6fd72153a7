import math

import numpy as np
import pytest
import rasterio
from ray_caster import Ground, attitude, hills, mounted, nees, rays, tangents, terrain_of
from scipy.spatial.distance import cdist

from coop_search.core.messages import Header
from coop_search.models.motion.flight import Flight
from coop_search.models.sensors.camera import Camera
from coop_search.models.sensors.optics import chances_at
from coop_search.models.settings import SensorSettings
from coop_search.models.site.grid import Grid, cells_at
from coop_search.models.site.terrain import FLAT, Raster
from coop_search.targets.messages import Detections
from coop_search.targets.settings import TrackerSettings
from coop_search.targets.tracking.tracker import Tracker

HEADER = Header(0.0, "uav_0", 0)
HALVES = np.tan(np.radians([35, 25]))
GRID = Grid(-1500.0, -1500.0, 15.0, 200, 200)


def mountains(shared_data):
    """The middle 6 km of the San Gabriel Mountains' raster."""
    with rasterio.open(shared_data / "terrain" / "big_tujunga.tif") as file:
        row, column = file.height // 2, file.width // 2
        heights_m = file.read(1)[row - 100 : row + 101, column - 100 : column + 101][::-1]
    return terrain_of(Raster(-3000.0, -3000.0, 30.0, np.ascontiguousarray(heights_m, float)))


@pytest.fixture(params=["flat", "hills", "mountains"])
def terrain(request):
    if request.param == "mountains":
        return mountains(request.getfixturevalue("shared_data"))
    return FLAT if request.param == "flat" else hills(1)


def flights(terrain, count, seed=0):
    random, ground = np.random.default_rng(seed), Ground(terrain)
    for x_m, y_m, z_m in ground.above(random.uniform(-900, 900, (count, 2)), 100.0).tolist():
        heading, bank, pitch = random.uniform(-1, 1, 3) * (math.pi, 0.5, 0.3)
        yield Flight(x_m, y_m, heading, bank, z_m=z_m, pitch_rad=pitch)


def true_pose(flight, settings):
    lean = (0, 0) if settings.stabilised else (flight.pitch_rad, flight.bank_rad)
    camera = mounted(attitude(flight.heading_rad, *lean), settings.tilt_deg)
    return camera, np.array([flight.x_m, flight.y_m, flight.z_m])


@pytest.mark.parametrize(("tilt_deg", "stabilised"), [(0, True), (45, True), (0, False), (60, False)])
def test_what_is_in_view_agrees_with_a_ray_caster(terrain, tilt_deg, stabilised):
    settings = SensorSettings(tilt_deg=tilt_deg, stabilised=stabilised)
    camera, ground, random = Camera(settings, 100.0, terrain), Ground(terrain), np.random.default_rng(0)
    hidden = seen = outside = 0
    for flight in flights(terrain, 12):
        view, (turn, eye_m) = camera.view(flight), true_pose(flight, settings)
        points_m = eye_m[:2] + random.normal(0, 80 + 4 * tilt_deg, (600, 2))
        is_seen = chances_at(camera.optics, terrain, view, points_m) > 0
        is_framed = (np.abs(tangents(turn, eye_m, ground.above(points_m))) <= HALVES).all(axis=1)
        is_framed &= np.linalg.norm(ground.above(points_m) - eye_m, axis=1) < camera.optics.max_range_m
        assert not is_seen[~is_framed].any()
        clearances_m = ground.clearance_m(eye_m, ground.above(points_m[is_framed], 0.5))
        assert is_seen[is_framed][clearances_m > 0].all()
        assert not is_seen[is_framed][clearances_m < -0.5].any()
        hidden, seen = hidden + (clearances_m < -0.5).sum(), seen + is_seen.sum()

        footprint, outline_m = camera.footprint(view), camera.outline_m(view)
        outside += (np.hypot(*(points_m[is_seen] - footprint[:2]).T) > footprint.radius_m).sum()
        corners = rays(turn, HALVES * [(-1, 1), (1, 1), (1, -1), (-1, -1)])
        corners_m = ground.hits_m(eye_m, corners, camera.optics.max_range_m)[:, :2]
        assert outline_m[: -1 : len(outline_m) // 4] == pytest.approx(corners_m, abs=0.3)
    assert outside <= 0.01 * seen > 2
    assert hidden or terrain is FLAT or tilt_deg < 60


def consistency(terrain, tilt_deg, count, seed=0):
    """Each placed detection's NEES, for targets spread evenly over the ground."""
    camera, random = Camera(SensorSettings(tilt_deg=tilt_deg), 100.0, terrain), np.random.default_rng(seed)
    values = []
    for flight in flights(terrain, count, seed):
        view, targets_m = camera.view(flight), flight[:2] + random.uniform(-800, 800, (1500, 2))
        for target_m in targets_m[chances_at(camera.optics, terrain, view, targets_m) > 0]:
            scan, _ = camera.scan(HEADER, view, target_m[None], random)
            values += nees(scan.positions_m - target_m, scan.covariances_m2).tolist()
    return np.array(values)


@pytest.mark.parametrize("tilt_deg", [0, 45])
def test_placed_detections_are_consistent(terrain, tilt_deg):
    values = consistency(terrain, tilt_deg, 80 if tilt_deg else 300)
    assert len(values) > 1500
    assert values.mean() == pytest.approx(2, abs=0.25)
    assert (values < 5.991).mean() == pytest.approx(0.95, abs=0.02)


def share_detected(height_m, cover=0.0, tilt_deg=0, **settings):
    terrain = FLAT._replace(cover=Raster.level(cover))
    camera = Camera(SensorSettings(tilt_deg=tilt_deg, **settings), height_m, terrain)
    targets_m = np.tile((height_m * math.tan(math.radians(tilt_deg)), 0.0), (4000, 1))
    view = camera.view(Flight(0.0, 0.0, 0.0, z_m=height_m))
    return len(camera.scan(HEADER, view, targets_m, np.random.default_rng(0))[1]) / 4000


@pytest.mark.parametrize(("pixels", "chance"), [(3, 0.11), (6, 0.5), (9, 0.82), (12, 0.95), (18, 1.0)])
def test_the_chance_follows_johnsons_criterion(pixels, chance):
    metres_per_px = 2 * 200 * HALVES[0] / 1920
    assert share_detected(200.0, target_size_m=pixels * metres_per_px) == pytest.approx(chance, abs=0.025)


def test_cover_hides_more_at_a_slant():
    assert share_detected(30.0, 0.4, detection_probability=0.9) == pytest.approx(0.9 * 0.6, abs=0.025)
    assert share_detected(30.0, 0.4, 60) == pytest.approx(0.6**2, abs=0.025)


def counted_over_true(terrain, tilt_deg, count, seed=0):
    """Detections and false alarms in the counted cells, each over what the coverage expects."""
    terrain = terrain._replace(cover=Raster.level(0.3))
    settings = SensorSettings(tilt_deg=tilt_deg, detection_probability=0.8, target_size_m=0.75)
    clean, noisy = (Camera(settings.model_copy(update={"false_alarms": n}), 100.0, terrain) for n in (0, 50))
    random, found, expected = np.random.default_rng(seed), np.zeros(2), np.zeros(2)
    for flight in flights(terrain, count, seed):
        targets_m = flight[:2] + random.uniform(-600, 600, (10_000, 2))
        for index, (camera, present_m) in enumerate([(clean, targets_m), (noisy, targets_m[:0])]):
            look = camera.locate(GRID, flight, camera.scan(HEADER, camera.view(flight), present_m, random)[0])
            cells, chances, false_alarms = look.coverage
            found[index] += np.isin(cells_at(GRID, look.positions_m), cells[chances > 0]).sum()
            per_cell = len(present_m) * (GRID.cell_m / 1200) ** 2
            expected[index] += (per_cell * chances + false_alarms)[chances > 0].sum()
    return found / expected


@pytest.mark.parametrize("tilt_deg", [0, 45, 65])
def test_counted_cells_hold_the_detections_and_false_alarms_that_they_expect(terrain, tilt_deg):
    assert counted_over_true(terrain, tilt_deg, 200) == pytest.approx([1, 1], abs=0.04)


def test_a_cells_chance_is_its_mean_under_patchy_cover():
    random = np.random.default_rng(0)
    woods = FLAT._replace(cover=Raster(-400.0, -400.0, 10.0, 0.9 * random.integers(0, 2, (81, 81))))
    camera = Camera(SensorSettings(), 300.0, woods)
    view = camera.view(Flight(0.0, 0.0, 0.0, z_m=300.0))
    cells, chances, _ = camera.coverage(GRID, view)
    points_m = GRID.centres_m()[cells[chances > 0], None] + random.uniform(-7.5, 7.5, (500, 2))
    ratios = [chances_at(camera.optics, woods, view, each).mean() for each in points_m] / chances[chances > 0]
    assert ratios.mean() == pytest.approx(1, abs=0.05)


@pytest.mark.parametrize(
    ("settings", "most_false"),
    [({}, 0.02), ({"detection_probability": 0.8, "false_alarms": 1}, 0.1), ({"tilt_deg": 45}, 0.1)],
)
def test_targets_are_tracked_about_as_often_as_they_are_detected(settings, most_false):
    camera, tracker = Camera(SensorSettings(**settings)), Tracker(TrackerSettings())
    random, detections, found, reported = np.random.default_rng(1), 0, 0, 0
    starts_m, velocities_mps = random.uniform(-1300, 1300, (300, 2)), random.normal(0, 1, (300, 2))
    for step in range(500):
        angle, targets_m = step / 70, starts_m + step * velocities_mps
        flight = Flight(700 * math.cos(angle), 700 * math.sin(angle), angle + math.pi / 2, z_m=100.0)
        scan, detected = camera.scan(Header(float(step), "", step), camera.view(flight), targets_m, random)
        footprint, _, *rest = camera.locate(GRID, flight, scan)
        tracker.absorb(Detections(scan.header, footprint, *rest))
        is_near = cdist(targets_m, tracker.report(np.array([footprint]), 0).states[:, :2]) < 25
        detections, found = detections + len(detected), found + is_near.any(axis=0).sum()
        reported += is_near.shape[1]
    assert found > 0.9 * detections > 100
    assert reported - found <= most_false * reported
