"""The paper's own DHP (its sections 4 and 5): five numbers in, a heading out."""

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.sources.baselines import Roamer
from coop_search.sources.networks import action_network, forward
from coop_search.sources.strategy import Picture


def logsig(values: Floats) -> Floats:
    return (1 + np.tanh(values / 2)) / 2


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
    return states


class PaperDhp(Roamer):
    def headings_rad(self, picture: Picture) -> Floats:
        """Equations 10 and 11: the action is a heading in turns."""
        layers = action_network(self.briefing, "dhp-paper")
        return 2 * np.pi * forward(layers, paper_states(picture), logsig)[:, 0]
