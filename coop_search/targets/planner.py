"""The planner component: it answers the latest rewards with a strategy's plans."""

from coop_search.core.messages import Author, Inbox, Message
from coop_search.core.uav_messages import Plans, Rewards
from coop_search.targets.strategy import PathPlanner


class Planner:
    def __init__(self, path_planner: PathPlanner) -> None:
        self._path_planner = path_planner
        self._author = Author("planner")

    def plan(self, now_s: float, inbox: Inbox) -> list[Message]:
        rewards = inbox.of(Rewards)
        if not rewards or not rewards[-1].team:
            return []
        stamp_s = rewards[-1].header.stamp_s
        return [Plans(self._author.header(stamp_s), tuple(self._path_planner.plan(stamp_s, rewards[-1])))]
