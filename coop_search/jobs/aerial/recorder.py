"""What the recorders of all flown missions do."""

from coop_search.core.scenario import Scenario
from coop_search.flying.briefing import FlightBriefing
from coop_search.jobs.recorder import Recorder


class AerialRecorder(Recorder):
    """It knows the ground under its vehicles."""

    writes_z = True

    def __init__(self, scenario: Scenario, briefing: FlightBriefing, simulated: bool) -> None:
        super().__init__(scenario, briefing.team, simulated)
        self.briefing, self.origin = briefing, briefing.origin

    def is_last(self, now_s: float) -> bool:
        return now_s > self.briefing.duration_s - self.briefing.step_s / 2

    def heights_m(self) -> dict[str, float]:
        """Above the ground, since maps are drawn flat."""
        places_m = {name: state.position_m for name, state in self.states.items()}
        return {
            name: z_m - self.briefing.site.ground_m(x_m, y_m) for name, (x_m, y_m, z_m) in places_m.items()
        }
