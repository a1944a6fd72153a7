import pytest
from threadpoolctl import threadpool_limits

from coop_search.core.messages import Finished, Header, Hold
from coop_search.engine.graph import Channel, Graph, Node, Task
from coop_search.engine.host import Host
from coop_search.jobs.loading import open_mission
from coop_search.targets.messages import Rewards

HOLDS, ENDS = (Channel(Hold),), (Channel(Finished),)


class Talker:
    def __init__(self):
        self.heard = []

    def speak(self, now_s, inbox):
        return [Hold(Header(now_s, source, 0), False) for source in "ba"]

    def listen(self, now_s, inbox):
        self.heard.append((now_s, [each.header[:2] for each in inbox.of(Hold)]))
        return [Finished(Header(now_s, "", 0))] * (now_s == 2)


def graph(listening_stage, last_step):
    listener = Node("listener", Talker, (Task("listen", listening_stage, HOLDS, ENDS, every=2),))
    return Graph((listener, Node("speaker", Talker, (Task("speak", 0, (), HOLDS),))), 0.5, last_step)


def test_tasks_run_by_stage_at_their_rate_and_at_the_end_with_sorted_mail():
    host = Host(graph(1, 3))
    assert list(host.steps()) == [0, 1, 2, 3]
    assert host.runners["listener"].component.heard == [
        (0.0, [(0.0, "a"), (0.0, "b")]),
        (1.0, [(0.5, "a"), (0.5, "b"), (1.0, "a"), (1.0, "b")]),
        (1.5, [(1.5, "a"), (1.5, "b")]),
    ]


def test_a_team_can_end_the_mission():
    assert list(Host(graph(1, 100)).steps())[-1] == 4


def test_a_race_within_a_stage_is_refused():
    with pytest.raises(ValueError, match="race"):
        graph(0, 3)


def test_rewards_do_not_depend_on_the_number_of_cores():
    def rewards(threads):
        with threadpool_limits(threads):
            host, _ = open_mission("chatsworth", {"duration_s": 3}).start()
            host.tap(Channel(Rewards), sent := [])
            list(host.steps())
        return [window.values.tobytes() for message in sent for window in message.windows]

    assert rewards(1) == rewards(2)
