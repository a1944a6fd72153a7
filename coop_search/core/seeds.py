"""Random streams of a run."""

import hashlib
import zlib

import numpy as np


def random_stream(seed: int, consumer: str) -> np.random.Generator:
    """The consumer's own stream, which no other consumer's draws can shift."""
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(zlib.crc32(consumer.encode()),)))


def searchers_stream(seed: int, consumer: str) -> np.random.Generator:
    """The same numbers from a generator that does not hold the seed, from which the world would follow."""
    digest = hashlib.sha256(f"{seed} {consumer}".encode()).digest()
    bits = np.random.PCG64(int.from_bytes(digest))
    bits.state = random_stream(seed, consumer).bit_generator.state  # type: ignore[assignment]
    return np.random.Generator(bits)
