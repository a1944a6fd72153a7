import numpy as np

from coop_search.core.messages import Header
from coop_search.targets.checkpoints import CheckpointKeeper, CheckpointSender
from coop_search.targets.messages import Checkpoint, MapState, Recovery, SparseArray

LEARNED = MapState(model=(SparseArray.of("rates", [[0.0, 2.5], [0.0, -1.0]]),))


def test_a_new_reward_map_asks_until_it_is_answered_and_never_overwrites_the_checkpoint():
    keeper, sender = CheckpointKeeper("planner"), CheckpointSender("reward_map", 30.0)
    assert keeper.answer([Checkpoint(Header(60.0, "reward_map", 0), LEARNED)]) == []
    keeper.answer(sender.send(70.0, MapState))  # this answer is lost
    assert sender.recovered([Recovery(Header(0.0, "planner", 0), MapState())]) is None
    answers = keeper.answer(sender.send(73.0, MapState))
    assert sender.recovered(answers).model[0].dense().tolist() == [0, 2.5, 0, -1]
    assert sender.recovered(answers) is None
    assert [len(sender.send(now_s, MapState)) for now_s in (76.0, 103.0, 106.0)] == [1, 0, 1]


def test_an_array_with_an_index_out_of_range_is_unsound():
    broken = MapState(model=(SparseArray("rates", 4, np.array([4]), np.array([1.0])),))
    assert [Recovery(Header(0.0, "planner", 0), each).is_sound() for each in (LEARNED, broken)] == [
        True,
        False,
    ]
