"""The settings of the `gp` strategy."""

from typing import Literal

from pydantic import Field

from coop_search.core.strategy_settings import StrategySettings

# From benchmarks/gp_kernel.py. Roads are narrower than a cell, so the fitted length follows the cell's size.
FITTED_LENGTH_CELLS, FITTED_VARIANCE = 1.2, 0.031


class GpSettings(StrategySettings):
    """The kernel k(d) = signal_variance exp(-d / length_scale), and the noise of a measured cell."""

    section = "gp"

    length_scale_m: float | None = Field(
        None, ge=1, le=1e5, description="Length scale of the Laplacian kernel; by default 1.2 cells"
    )
    signal_variance: float = Field(FITTED_VARIANCE, ge=1e-4, le=1e3, description="Variance of the kernel")
    noise: Literal["mean", "counts"] = Field(
        "mean",
        description="The GP's noise for a cell: mean (the variance of its mean) or counts (of its counts, "
        "as in the paper)",
    )
    noise_floor: float = Field(
        0.01, ge=1e-4, le=1e3, description="Lower limit on the variance of a cell's counts"
    )

    def length_cells(self, cell_m: float) -> float:
        return self.length_scale_m / cell_m if self.length_scale_m else FITTED_LENGTH_CELLS
