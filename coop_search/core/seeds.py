"""Random streams of a run."""

import zlib

import numpy as np


def random_stream(seed: int, consumer: str) -> np.random.Generator:
    """The consumer's own stream, which no other consumer's draws can shift."""
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(zlib.crc32(consumer.encode()),)))
