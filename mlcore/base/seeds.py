"""Random draws that never change, so that a link keeps its numbers."""

import numpy as np

MOST_SEED = 10**12 - 1  # room for a student number


def random_stream(seed: int, *purpose: int) -> np.random.RandomState:
    """RandomState's streams are frozen. It takes 32-bit words, so a long seed needs one more."""
    high, low = divmod(seed, 2**32)
    words = [low, *purpose, *[high] * bool(high)]
    return np.random.RandomState(words if len(words) > 1 else low)
