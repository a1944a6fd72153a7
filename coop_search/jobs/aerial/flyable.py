"""Checks before a run that each UAV can search from the heights that it will fly at, and on its battery."""

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.errors import SettingError
from coop_search.flying.briefing import FlightBriefing, Uav
from coop_search.flying.sortie import Sortie
from coop_search.models.motion.flight import Flight
from coop_search.models.site.earth import place_in_words
from coop_search.models.site.terrain import values_at

PLACES_TRIED = 2000
BATTERY_PLACES_TRIED = 40
LEAST_CHANCE = 0.1  # of the sensor's best
MOST_EXCESS_M = 1500.0
HARMLESS_SHARE = 0.1  # of the area
LEAST_SEARCH_S = 20.0


def check_flyable(briefing: FlightBriefing) -> tuple[str, ...]:
    """Refuses what cannot work, and returns notes on what will work less well than its settings suggest."""
    places_m = briefing.area.sample(PLACES_TRIED, np.random.default_rng(0))
    notes = []
    for uav in briefing.team.values():
        if (
            uav.sensor.chance_from(np.array([uav.altitude_m]))[0]
            < LEAST_CHANCE * uav.sensor.settings.detection_probability
        ):
            raise SettingError(
                "team.altitude_m",
                f"at {uav.altitude_m:g} m a target is too small for {uav.name}'s camera; fly lower, or check "
                "sensor.fov_deg, sensor.tilt_deg, sensor.width_px and sensor.target_size_m",
            )
        if not briefing.site.is_flat:
            notes.append(_check_heights(briefing, uav, places_m))
        if uav.base:
            notes += _check_battery(briefing, uav, places_m[:BATTERY_PLACES_TRIED])
    return tuple(notes)


def _check_heights(briefing: FlightBriefing, uav: Uav, places_m: Floats) -> str:
    heights_m = (
        uav.altitude_m + values_at(uav.floor, places_m) - values_at(briefing.site.terrain.ground, places_m)
    )
    is_blind = uav.sensor.chance_from(heights_m) < LEAST_CHANCE * uav.sensor.settings.detection_probability
    too_high = is_blind | (heights_m > uav.altitude_m + MOST_EXCESS_M)
    if too_high.mean() > HARMLESS_SHARE:
        where = place_in_words(briefing.origin, places_m[heights_m.argmax()])
        raise SettingError(
            "terrain.file",
            f"is too steep for {uav.name}: to clear it, it would be too high to search "
            f"{too_high.mean():.0%} of the area, and {heights_m.max():.0f} m above the ground at {where}; "
            "raise team.climb_mps, lower team.speed_mps, or use multirotors",
        )
    if heights_m.max() < uav.altitude_m + 1:
        return f"{uav.name} flies {uav.altitude_m:.0f} m above the ground"
    return (
        f"{uav.name} flies {uav.altitude_m:.0f} to {heights_m.max():.0f} m above the ground, "
        f"{np.median(heights_m):.0f} m in the median"
    )


def _check_battery(briefing: FlightBriefing, uav: Uav, places_m: Floats) -> list[str]:
    """In still air, since searchers are not told the wind."""
    assert uav.base is not None
    sortie, usable_s = Sortie(briefing, uav), uav.base.endurance_s * (1 - briefing.failsafe.low_battery)
    at_home_s = sortie.time_home_s(Flight(*uav.base.home_m, 0.0))
    needed_s = at_home_s + uav.altitude_m / uav.motion.climb_mps * uav.motion.hovers + LEAST_SEARCH_S
    if usable_s < needed_s:
        raise SettingError(
            "team.endurance_s",
            f"leaves {uav.name} {usable_s:.0f} s above its reserve (failsafe.low_battery), and it needs "
            f"{needed_s:.0f} s to climb, turn and land; raise it, or fly lower",
        )
    trips_s = np.array([sortie.time_home_s(Flight(x_m, y_m, 0.0)) for x_m, y_m in places_m.tolist()])
    share = float(np.mean(2 * trips_s - at_home_s > usable_s))
    home = f"{uav.name} {'has its pad' if uav.motion.hovers else 'circles for its landing'} at "
    return [home + place_in_words(briefing.origin, np.array(uav.base.home_m))] + [
        f"about {share:.0%} of the area is too far from home for {uav.name}'s battery"
    ] * (share > 0)
