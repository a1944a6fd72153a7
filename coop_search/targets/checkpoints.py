"""How a restarted reward map gets back what it had learned.

It sends the planner a checkpoint now and then. Whenever it starts, it asks for the latest one until the
planner answers, and sends none meanwhile, so a blank map never replaces a learned one.
"""

import math
from collections.abc import Callable, Sequence

from coop_search.core.messages import Author
from coop_search.targets.messages import Checkpoint, MapState, Recovery


class CheckpointSender:
    """The reward map's side of the exchange."""

    def __init__(self, name: str, period_s: float) -> None:
        self._author, self._period_s = Author(name), period_s
        self._recovering = True
        self._first_asked_s = math.inf
        self._due_s = 0.0

    def recovered(self, answers: Sequence[Recovery]) -> MapState | None:
        """The state to restore, once. Answers to an earlier life of this node are ignored."""
        if not (self._recovering and answers and answers[-1].header.stamp_s > self._first_asked_s - 1e-6):
            return None
        self._recovering = False
        return answers[-1].state

    def send(self, now_s: float, state: Callable[[], MapState]) -> list[Checkpoint]:
        if self._recovering:
            self._first_asked_s = min(self._first_asked_s, now_s)
            return [Checkpoint(self._author.header(now_s), MapState(), recovering=True)]
        if now_s < self._due_s:
            return []
        self._due_s = now_s + self._period_s
        return [Checkpoint(self._author.header(now_s), state())]


class CheckpointKeeper:
    """The planner's side of the exchange."""

    def __init__(self, name: str) -> None:
        self._author = Author(name)
        self._state = MapState()

    def answer(self, checkpoints: Sequence[Checkpoint]) -> list[Recovery]:
        for checkpoint in checkpoints:
            if not checkpoint.recovering:
                self._state = checkpoint.state
        if checkpoints and checkpoints[-1].recovering:
            return [Recovery(self._author.header(checkpoints[-1].header.stamp_s), self._state)]
        return []
