"""Nothing that a strategy is given holds the seed, from which it could rebuild the world."""

import dataclasses

import pytest

from coop_search.jobs.loading import open_mission

SEED = 918_273_645


def test_a_strategys_generator_and_its_children_do_not_hold_the_seed():
    random = open_mission("illumination", {"seed": SEED}).strategy().random
    for generator in (random, *random.spawn(2)):
        assert str(SEED) not in repr((generator.bit_generator.seed_seq, generator.bit_generator.state))


def test_a_strategys_children_differ_from_seed_to_seed():
    strategies = [open_mission("illumination", {"seed": seed}).strategy() for seed in (1, 1, 2)]
    first, again, other = (strategy.random.spawn(1)[0].random() for strategy in strategies)
    assert first == again != other


@pytest.mark.parametrize("scenario", ["illumination", "sparse"])
def test_a_briefing_does_not_hold_the_seed(scenario):
    briefing = open_mission(scenario, {"seed": SEED}).briefing
    assert str(SEED) not in repr([getattr(briefing, field.name) for field in dataclasses.fields(briefing)])
