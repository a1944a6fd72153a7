"""The kinds of aircraft, sensor and field by name: ours, and those of installed packages."""

from coop_search.core.plugins import find_installed
from coop_search.models.fields.field import Field
from coop_search.models.motion.aircraft import Aircraft
from coop_search.models.sensors.sensor import Sensor
from coop_search.models.settings import AircraftSettings, SensorSettings

AIRCRAFT = {"fixed-wing": "coop_search.models.motion.fixed_wing.model:FixedWing"}
SENSORS = {"disc": "coop_search.models.sensors.disc:Disc"}
FIELDS = {"light": "coop_search.models.fields.light:Light"}


def aircraft_of(settings: AircraftSettings) -> Aircraft:
    return find_installed("team.kind", settings.kind, AIRCRAFT, "coop_search.aircraft").of(settings)


def sensor_of(settings: SensorSettings) -> Sensor:
    return find_installed("sensor.kind", settings.kind, SENSORS, "coop_search.sensors")(settings)


def field_of(kind: str, noise: float) -> Field:
    return find_installed("field.kind", kind, FIELDS, "coop_search.fields")(noise)
