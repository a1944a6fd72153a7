"""Prints each vehicle's trouble and each answer to an order, once."""

from coop_search.jobs.operator.scene import notice_of
from coop_search.jobs.recorder import Recorder


class Console:
    """It looks at the team once a step, so it misses nothing however fast the mission runs."""

    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self._troubles: dict[str, str] = {}
        self._answers: dict[int, str] = {}
        self._seen: object = None

    def print_news(self) -> None:
        recorder, desk = self._recorder, self._recorder.desk
        if self._seen == (seen := (recorder.time_s, len(desk.log))):
            return
        self._seen = seen
        for name, state in recorder.watch.team().items():
            if state.trouble != self._troubles.get(name, ""):
                self._troubles[name] = state.trouble
                self._print(
                    f"TROUBLE {name}: {state.trouble}" if state.trouble else f"{name}: trouble is over"
                )
        for index, logged in enumerate(desk.log):
            if (answer := notice_of(desk, logged).text) != self._answers.get(index):
                self._answers[index] = answer
                self._print(f"order {answer}")

    def _print(self, text: str) -> None:
        print(f"[{round(self._recorder.time_s, 1):g} s] {text}", flush=True)
