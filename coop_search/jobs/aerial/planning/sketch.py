"""The sketch of a plan: the paths that the searchers fly in simulation, cut at each change of battery."""

from collections.abc import Callable
from itertools import groupby
from typing import Any

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.messages import Odometry
from coop_search.engine.graph import RECORDER, Channel
from coop_search.engine.host import Host
from coop_search.flying.flight_control import HANDING_BACK
from coop_search.flying.sortie import Phase
from coop_search.jobs.mission import Mission

NOT_SEARCHING = (Phase.GOING_HOME, *HANDING_BACK)


def sketch_of(mission: Mission[Any], on_step: Callable[[int], None]) -> dict[str, list[Floats]]:
    """For each UAV and battery, the path up to where it turned home. The first begins at its start."""
    host, team = Host(mission.hosted_graph().without(RECORDER)), mission.briefing.team
    states: dict[str, list[Any]] = {name: [] for name in team}
    commands: dict[str, list[Any]] = {name: [] for name in team}
    for name, uav in team.items():
        host.tap(Channel(Odometry, name), states[name])
        host.tap(Channel(uav.motion.command_type, name), commands[name])
    for step in host.steps():
        on_step(step)
    return {name: _paths_m(states[name], commands[name]) for name in team}


def _paths_m(states: list[Odometry], commands: list[Any]) -> list[Floats]:
    away_s = {command.header.stamp_s for command in commands if command.reason in NOT_SEARCHING}
    runs = groupby(states, lambda state: state.header.stamp_s in away_s and state is not states[0])
    return [np.array([state.position_m[:2] for state in run]) for is_away, run in runs if not is_away]
