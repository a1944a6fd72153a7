"""The garbage collector's pace, in processes of our own."""

import gc


def collect_garbage_rarely() -> None:
    """Imports and missions make many objects that last, and little garbage to look for."""
    gc.set_threshold(500_000)
