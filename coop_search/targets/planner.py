"""The planner component: it answers the latest rewards with a strategy's plans."""

from collections.abc import Callable, Sequence

from coop_search.core.figures import StrategyFigures, figures_of
from coop_search.core.messages import Author, Header, Inbox, Message
from coop_search.core.orders import StandingOrders
from coop_search.flying.messages import Plan
from coop_search.flying.zones import ZonedBriefing
from coop_search.targets.briefing import Briefing
from coop_search.targets.checkpoints import CheckpointKeeper
from coop_search.targets.messages import Checkpoint, Plans, Rewards
from coop_search.targets.strategy import PathPlanner


class ZonedPlanner:
    """A strategy's planner, built again whenever the operator's no-fly zones change."""

    def __init__(
        self, briefing: Briefing, build: Callable[[Briefing], PathPlanner], orders: StandingOrders
    ) -> None:
        self._briefing, self._build, self._orders = ZonedBriefing(briefing), build, orders
        self._planner = build(briefing)

    def plan(self, now_s: float, rewards: Rewards) -> Sequence[Plan]:
        if self._briefing.follow(self._orders.zones):
            self._planner = self._build(self._briefing.present)
        return self._planner.plan(now_s, rewards)

    def figures(self, header: Header) -> list[StrategyFigures]:
        return figures_of(self._planner, header)


class Planner:
    """The planner's node. It also keeps the reward map's checkpoints, since it is another process."""

    def __init__(self, briefing: Briefing, build: Callable[[Briefing], PathPlanner]) -> None:
        self._orders = StandingOrders()
        self._path_planner = ZonedPlanner(briefing, build, self._orders)
        self._author = Author("planner")
        self._keeper = CheckpointKeeper("planner")

    def plan(self, now_s: float, inbox: Inbox) -> list[Message]:
        self._orders.hear(inbox)
        return [*self._plans(inbox.of(Rewards)), *self._keeper.answer(inbox.of(Checkpoint))]

    def _plans(self, rewards: Sequence[Rewards]) -> list[Message]:
        if not rewards or not rewards[-1].team:
            return []
        stamp_s = rewards[-1].header.stamp_s
        plans = Plans(self._author.header(stamp_s), tuple(self._path_planner.plan(stamp_s, rewards[-1])))
        return [plans, *self._path_planner.figures(plans.header)]
