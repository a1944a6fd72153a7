"""What is known of where targets are before a mission."""

from typing import NamedTuple

from coop_search.core.arrays import Floats


class DensityPrior(NamedTuple):
    """Where targets are expected before any is seen. How many there are is learned in flight."""

    pattern: Floats  # by cell, with a mean of 1 over the area
    trust_s: Floats  # by cell, the length of a look that would tell as much; 0 where the prior is silent
