"""QGroundControl's .plan, and the plain text (QGC WPL 110) that Mission Planner and MAVProxy read."""

import json
from typing import Any

from coop_search.formats.missions.flight_plan import Command, FlightPlan, Frame, Item

ANY_AUTOPILOT = 0
FIXED_WING, QUADROTOR = 1, 2
RELATIVE_HEIGHTS = 1


def plan_text(plan: FlightPlan) -> str:
    items = [
        {
            "type": "SimpleItem",
            "doJumpId": number,
            "command": item.command,
            "frame": item.frame,
            "params": [*item.params, *item.place],
            "autoContinue": True,
        }
        for number, item in enumerate(plan.items(), 1)
    ]
    document = {
        "fileType": "Plan",
        "version": 1,
        "groundStation": "coop_search",
        "mission": {
            "version": 2,
            "firmwareType": ANY_AUTOPILOT,
            "vehicleType": FIXED_WING if plan.loiter_radius_m else QUADROTOR,
            "cruiseSpeed": plan.speed_mps,
            "hoverSpeed": plan.speed_mps,
            "globalPlanAltitudeMode": RELATIVE_HEIGHTS,
            "plannedHomePosition": plan.home,
            "items": items,
        },
        "geoFence": {"version": 2, "circles": [], "polygons": _polygons(plan)},
        "rallyPoints": {"version": 2, "points": []},
    }
    return json.dumps(document, indent=2, allow_nan=False) + "\n"


def waypoints_text(plan: FlightPlan) -> str:
    """Row 0 is home. A missing yaw is written as 0, which ArduPilot passes over."""
    home = Item(Command.WAYPOINT, (0, 0, 0, 0), plan.home, Frame.ABOVE_SEA)
    lines = ["QGC WPL 110"]
    for number, item in enumerate([home, *plan.items()]):
        values = (f"{value or 0:.7f}" for value in (*item.params, *item.place))
        lines.append("\t".join(map(str, (number, int(number == 0), item.frame, item.command, *values, 1))))
    return "\n".join(lines) + "\n"


def _polygons(plan: FlightPlan) -> list[dict[str, Any]]:
    rings_m = [] if plan.crosses_date_line else [plan.fence.outline_m, *plan.fence.zones_m]
    return [
        {"version": 1, "inclusion": index == 0, "polygon": plan.degrees(ring_m).tolist()}
        for index, ring_m in enumerate(rings_m)
    ]
