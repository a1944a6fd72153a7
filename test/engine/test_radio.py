import numpy as np
import pytest

from coop_search.core.messages import Finished, Header, Odometry
from coop_search.core.scenario import LinkSettings
from coop_search.engine.radio import Radio


def word(source, stamp_s=0.0, sequence=0):
    return Finished(Header(stamp_s, source, sequence))


def at(vehicle, x_m, stamp_s=0.0):
    return Odometry.level(Header(stamp_s, vehicle, 0), (x_m, 0.0, 100.0), 0.0)


def test_loss_has_its_rate_for_each_receiver_whatever_the_order():
    sent = [word("uav_0", sequence=number) for number in range(4000)]
    first, second, backward = (
        set(Radio(LinkSettings(loss=0.3), 1, node).receive(0.0, messages))
        for node, messages in (("uav_1", sent), ("planner", sent), ("uav_1", sent[::-1]))
    )
    assert first == backward
    assert np.array([len(first), len(first & second)]) / 4000 == pytest.approx([0.7, 0.49], abs=0.025)


def test_a_node_always_hears_itself_and_its_own_sensors():
    own = [word("uav_0"), at("uav_0", 0.0)]
    assert (
        Radio(LinkSettings(loss=1, delay_s=5), 0, "uav_0").receive(
            0.0, [*own, word("uav_1"), at("uav_1", 0.0)]
        )
        == own
    )


def test_a_delayed_message_arrives_once():
    radio = Radio(LinkSettings(delay_s=1.5), 0, "planner")
    assert [len(radio.receive(t, [word("uav_0")] * (t == 0))) for t in (0.0, 1.0, 2.0, 3.0)] == [0, 0, 1, 0]


def test_range_is_judged_where_both_were_when_it_was_sent():
    radio = Radio(LinkSettings(range_m=1000, base_m=(0, 0)), 0, "reward_map")
    sent = [
        at("uav_0", 900.0),
        word("uav_0"),
        at("uav_0", 1100.0, 1.0),
        word("uav_0", 1.0),
        word("planner", 1.0),
    ]
    assert radio.receive(1.0, sent) == [word("uav_0"), word("planner", 1.0)]
