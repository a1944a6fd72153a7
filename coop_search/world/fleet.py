"""Simulated vehicles of any kind."""

from collections.abc import Mapping
from typing import Any, Generic

from coop_search.core.messages import Inbox
from coop_search.models.motion.motion import Motion, State


class Fleet(Generic[State]):
    """Each vehicle holds its latest command, and moves by its true motion."""

    def __init__(self, motions: Mapping[str, Motion[State]], starts: Mapping[str, State]) -> None:
        self.motions, self.states = motions, dict(starts)
        self._commands = {name: motion.idle for name, motion in motions.items()}
        self._command_types = {motion.command_type for motion in motions.values()}
        self.command_messages: dict[str, Any] = {}  # the latest of each vehicle
        self._time_s = 0.0

    def advance(self, now_s: float, inbox: Inbox) -> None:
        for kind in self._command_types:
            for message in inbox.of(kind):
                name = message.header.source
                self.command_messages[name] = message
                self._commands[name] = self.motions[name].command_in(message)
        for name, motion in self.motions.items():
            self.states[name] = motion.advance(self.states[name], self._commands[name], now_s - self._time_s)
        self._time_s = now_s
