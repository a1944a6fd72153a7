"""GeoJSON drawn in metres from one origin."""

import math

import pyproj
import shapely

from coop_search.models.site.settings import Origin

ORIGIN = Origin(latitude_deg=47.4, longitude_deg=8.5)


def lonlat(x_m, y_m):
    azimuth_deg = math.degrees(math.atan2(x_m, y_m))
    return list(pyproj.Geod(ellps="WGS84").fwd(8.5, 47.4, azimuth_deg, math.hypot(x_m, y_m))[:2])


def ring(*box_m):
    return [lonlat(*corner) for corner in shapely.box(*box_m).exterior.coords]


def feature(*rings, kind="Polygon", **properties):
    return {"type": "Feature", "properties": properties, "geometry": {"type": kind, "coordinates": rings}}


def collection(*features):
    return {"type": "FeatureCollection", "features": features}
