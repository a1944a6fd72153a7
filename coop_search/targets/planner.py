"""The planner component: it answers the latest rewards with a strategy's plans."""

from collections.abc import Sequence

from coop_search.core.figures import figures_of
from coop_search.core.messages import Author, Inbox, Message
from coop_search.targets.checkpoints import CheckpointKeeper
from coop_search.targets.messages import Checkpoint, Plans, Rewards
from coop_search.targets.strategy import PathPlanner


class Planner:
    """It also keeps the reward map's checkpoints, since it runs in another process on the ground."""

    def __init__(self, path_planner: PathPlanner) -> None:
        self._path_planner = path_planner
        self._author = Author("planner")
        self._keeper = CheckpointKeeper("planner")

    def plan(self, now_s: float, inbox: Inbox) -> list[Message]:
        return [*self._plans(inbox.of(Rewards)), *self._keeper.answer(inbox.of(Checkpoint))]

    def _plans(self, rewards: Sequence[Rewards]) -> list[Message]:
        if not rewards or not rewards[-1].team:
            return []
        stamp_s = rewards[-1].header.stamp_s
        plans = Plans(self._author.header(stamp_s), tuple(self._path_planner.plan(stamp_s, rewards[-1])))
        return [plans, *figures_of(self._path_planner, plans.header)]
