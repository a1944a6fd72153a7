"""Monte Carlo studies: which strategy is better, by how much, and how sure we are."""

from coop_search.study.compare.design import Design
from coop_search.study.compare.results import Results
from coop_search.study.compare.study import Study, compare

__all__ = ["Design", "Results", "Study", "compare"]
