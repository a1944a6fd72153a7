"""The paper's own DHP (its sections 4 and 5): five numbers in, a heading out."""

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.sources.baselines import Roaming, in_levels, strides
from coop_search.sources.briefing import SourceBriefing
from coop_search.sources.dhp_settings import DhpOptions, DhpSettings
from coop_search.sources.networks import forward, logsig, network_of
from coop_search.sources.strategy import Picture


def paper_states(picture: Picture) -> Floats:
    """Equations 8, 9 and 12: directions to the bright, middling and dim robots, own reading, and status."""
    states = np.zeros((len(picture.robots), 5))
    for part, members in enumerate(np.array_split(np.argsort(-picture.levels), 3)):
        if len(members):
            centre = picture.levels[members] @ picture.positions[members] / picture.levels[members].sum()
            east, north = (centre - picture.positions).T
            states[:, part] = np.arctan2(north, east) / (2 * np.pi) * (np.hypot(east, north) > 1e-9)
    states[:, 3] = picture.levels / (picture.levels + picture.readings[0])
    states[:, 4] = picture.levels / picture.readings.max()
    return states.astype(np.float32).astype(float)  # drops the rounding that depends on the unit


class PaperDhp(Roaming):
    """Each robot drives at full speed on the heading that the paper's action network gives it."""

    settings_type = DhpSettings

    def __init__(self, briefing: SourceBriefing, random: np.random.Generator, settings: DhpOptions) -> None:
        super().__init__(briefing, random)
        self._layers = network_of(settings.weights, "dhp-paper")

    def roam(self, picture: Picture) -> Floats:
        return strides(self.briefing, picture, self.headings_rad(in_levels(self.briefing, picture)))

    def headings_rad(self, picture: Picture) -> Floats:
        """Equations 10 and 11: the action is a heading in turns."""
        return 2 * np.pi * forward(self._layers, paper_states(picture), logsig)[:, 0]
