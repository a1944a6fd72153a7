"""Refuses a list of vehicles that is longer than the team."""

from coop_search.core.errors import SettingError


def check_vehicle_count(key: str, length: int, count: int) -> None:
    if length > count:
        raise SettingError(
            key, f"lists {length} vehicles for a team of {count}; drop some or raise team.count"
        )
