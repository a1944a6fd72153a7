"""The words round a map: its title and running figures, each vehicle's state, and the operator's notices."""

from collections.abc import Iterable, Mapping

from coop_search.core.palette import INK, TROUBLE
from coop_search.core.scene import Notice, Scene, VehicleState
from coop_search.study.drawing.layout import START, column, paragraph
from coop_search.study.drawing.shapes import Drawing


def heading_of(scene: Scene, width: int, align: float = START) -> Drawing:
    lines = (
        paragraph(scene.title, width, size=18, align=align),
        paragraph(scene.status(), width, size=15, align=align),
    )
    return column(lines, 3, align)


def team_lines(scene: Scene) -> dict[str, Notice]:
    """For each vehicle whose state is known."""
    team = scene.team().items()
    return {name: Notice(f"{name}: {_in_words(state)}", bool(state.trouble)) for name, state in team}


def label_of(name: str, team: Mapping[str, VehicleState]) -> str:
    """What stands beside a vehicle on the map."""
    return f"{name}: {team[name].trouble}" if name in team and team[name].trouble else name


def lines_of(notices: Iterable[Notice], width: int) -> Drawing:
    return column(
        (paragraph(each.text, width, TROUBLE if each.is_warning else INK, 12) for each in notices), 2
    )


def _in_words(state: VehicleState) -> str:
    battery = "" if state.charge is None else f"battery {state.charge:.0%}"
    parts = state.trouble, state.activity, battery, f"heard {state.age_s:.0f} s ago"
    return ", ".join(dict.fromkeys(filter(None, parts)))
