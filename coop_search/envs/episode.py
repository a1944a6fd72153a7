"""One run that waits whenever its strategy needs actions."""

from collections.abc import Mapping
from typing import Any

from greenlet import getcurrent, greenlet
from numpy.typing import ArrayLike

from coop_search.core.arrays import Singles
from coop_search.core.plugins import define
from coop_search.core.policy import Policy
from coop_search.jobs.mission import Mission


class Learner(Policy):
    """Leaves the run where it is, hands the observations to the caller, and comes back with the actions."""

    def __init__(self) -> None:
        """It has no function of its own."""

    def actions(self, observations: Mapping[str, Singles]) -> Mapping[str, ArrayLike]:
        caller = getcurrent().parent
        assert caller is not None
        return caller.switch(observations)


LEARNER = define(Learner(), "learner")


class Episode:
    """One run in a greenlet, which `Learner` suspends at each decision."""

    def __init__(self, mission: Mission[Any], seed: int) -> None:
        host, self.recorder = mission.variant(LEARNER, seed).start(keeps_frames=False)

        def run() -> None:
            for step in range(host.graph.last_step + 1):
                host.run_step(step)
                if host.finished:
                    return

        self.host, self._run = host, greenlet(run)

    def resume(self, *actions: Mapping[str, ArrayLike]) -> Mapping[str, Singles] | None:
        """Run on, at first with no actions, to the next observations. None once the run is over."""
        self._run.parent = getcurrent()
        return self._run.switch(*actions)
