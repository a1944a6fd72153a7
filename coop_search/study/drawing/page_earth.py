"""Latitude and longitude for the replay's page, which cannot carry a library of projections."""

from typing import Any

import numpy as np
from numpy.polynomial.polynomial import polyvander2d

from coop_search.core.scene import Scene
from coop_search.models.site.earth import MAX_REACH_M, to_degrees
from coop_search.models.site.settings import Origin

DEGREE = 6


def earth_fit(scene: Scene, origin: Origin) -> dict[str, Any]:
    """Polynomials in east and north, for the three components of the direction that is straight up.

    Unlike the two angles, these are smooth at the poles and the date line. They hold within `reach_m`.
    """
    middle_m = np.reshape(scene.bounds_m, (2, 2)).mean(axis=0)
    reach_m = min(4 * scene.side_m, 2 * MAX_REACH_M)
    nodes = np.cos(np.linspace(0, np.pi, 2 * DEGREE + 1))
    shares = np.dstack(np.meshgrid(nodes, nodes)).reshape(-1, 2)
    longitude, latitude = np.radians(to_degrees(origin, middle_m + reach_m * shares)).T
    up = np.cos(latitude) * np.cos(longitude), np.cos(latitude) * np.sin(longitude), np.sin(latitude)
    terms = polyvander2d(shares[:, 0], shares[:, 1], [DEGREE, DEGREE])
    coefficients = np.linalg.lstsq(terms, np.transpose(up), rcond=None)[0].T.reshape(3, DEGREE + 1, -1)
    return {"middle_m": middle_m.tolist(), "reach_m": reach_m, "coefficients": coefficients.tolist()}
