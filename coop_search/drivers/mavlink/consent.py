"""Whether the pilot has lent us the aircraft."""

import math

CAUSE_S = 0.5  # the reports of one event come in any order, and only together give its cause
NOTICE_S = 2.0  # a cause that has passed at once is still kept this long, to be told


class Consent:
    """Given by a switch into our mode that we saw, with nothing amiss just before or since.

    The mode alone says nothing: a fence action, a ground station or the end of a failsafe can select it, and
    a driver that has just started cannot know who did.
    """

    def __init__(self) -> None:
        self.is_given = False
        self.ended_by: str | None = None  # the fault that ended it, until all is well again
        self.is_offered = False  # so a switch into our mode would give it
        self._given_s = -math.inf

    def update(self, is_in_mode: bool | None, fault: str | None, now_s: float) -> None:
        """`is_in_mode` is None while that is unclear."""
        if self.is_given:
            self._given_s = now_s
        if fault:
            if abs(now_s - self._given_s) <= CAUSE_S:
                self.ended_by = fault
            self.is_given = self.is_offered = False
        elif is_in_mode is False:
            self.is_given, self.is_offered, self.ended_by = False, True, None
        else:
            self.is_given = self.is_offered and bool(is_in_mode)
            if abs(now_s - self._given_s) > NOTICE_S:
                self.ended_by = None
