"""The kinds of aircraft, sensor and field by name: ours, and those of installed packages."""

from coop_search.core.plugins import find_installed
from coop_search.models.fields.field import Field
from coop_search.models.motion.aircraft import Aircraft
from coop_search.models.sensors.sensor import Sensor
from coop_search.models.settings import AircraftSettings, SensorSettings
from coop_search.models.site.terrain import FLAT, Terrain

AIRCRAFT = {
    "fixed-wing": "coop_search.models.motion.fixed_wing.model:FixedWing",
    "multirotor": "coop_search.models.motion.multirotor.model:Multirotor",
}
SENSORS = {
    "disc": "coop_search.models.sensors.disc:Disc",
    "camera": "coop_search.models.sensors.camera:Camera",
}
FIELDS = {
    "light": "coop_search.models.fields.light:Light",
    "radiation": "coop_search.models.fields.radiation:Radiation",
    "radio": "coop_search.models.fields.radio:Radio",
    "gas": "coop_search.models.fields.gas:Gas",
}


def aircraft_type(kind: str) -> type[Aircraft]:
    return find_installed("team.kind", kind, AIRCRAFT, "coop_search.aircraft")


def aircraft_of(settings: AircraftSettings) -> Aircraft:
    return aircraft_type(settings.kind).of(settings)


def sensor_of(settings: SensorSettings, altitude_m: float, terrain: Terrain = FLAT) -> Sensor:
    return find_installed("sensor.kind", settings.kind, SENSORS, "coop_search.sensors")(
        settings, altitude_m, terrain
    )


def field_of(kind: str, noise: float) -> Field:
    return find_installed("field.kind", kind, FIELDS, "coop_search.fields")(noise)
