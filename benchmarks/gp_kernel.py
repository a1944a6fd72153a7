"""Fits the default kernel of `gp`, on a made-up town that no result is reported on.

python -m benchmarks.gp_kernel FOLDER   keeps the town's traffic in FOLDER.
"""

import sys

from benchmarks.forecast_runs import Runs
from coop_search.targets.gp.fit import fit_kernel

if __name__ == "__main__":
    mission = Runs("", sys.argv[1]).mission("valley", ())
    survey = mission.variant("lawnmower", 0).run()
    print(fit_kernel(survey.heat, survey.briefing, mission.scenario.gp, most_cells=survey.briefing.grid.size))
