"""Where the autopilot's heights start, in the terrain's datum."""

from typing import Any

import numpy as np
import shapely

from coop_search.models.site.area import Area
from coop_search.models.site.earth import to_metres
from coop_search.models.site.settings import Origin
from coop_search.models.site.site import Site

NEAR_M = 50.0
AGREEMENT_M = 15.0


class Datum:
    """Home lies on the ground, so its z is the terrain's height there.

    The autopilot's height above the sea would not do: GPS gets it wrong by metres, and a raster may have
    another datum. But away from the airspace the terrain may be filled in, so there the two must agree.
    """

    def __init__(self, site: Site, airspace: Area, origin: Origin) -> None:
        self.is_needed = not site.is_flat
        self.fault = "waiting for the autopilot's home" if self.is_needed else None
        self.home_z_m = site.ground_m(0.0, 0.0)  # unless there is a fault
        self._site, self._airspace, self._origin = site, airspace, origin

    def hear_home(self, home: Any) -> None:
        if not self.is_needed:
            return
        degrees = np.array([(home.longitude, home.latitude)]) / 1e7
        x_m, y_m = np.nan_to_num(to_metres(self._origin, degrees)[0]).tolist()
        self.home_z_m = self._site.ground_m(x_m, y_m)
        is_near = shapely.dwithin(self._airspace.shape, shapely.Point(x_m, y_m), NEAR_M)
        agrees = abs(home.altitude / 1e3 - self.home_z_m) <= AGREEMENT_M
        self.fault = None if is_near or agrees else "terrain's height at home is unsure: take off in the area"
