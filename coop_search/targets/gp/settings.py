"""The settings of the `gp` strategy."""

from pydantic import Field

from coop_search.core.strategy_settings import StrategySettings


class GpSettings(StrategySettings):
    """The kernel k(d) = signal_variance exp(-d / length_scale), and the least noise."""

    section = "gp"

    length_scale_m: float = Field(500.0, ge=1, le=1e5, description="Length scale of the Laplacian kernel")
    signal_variance: float = Field(0.1, ge=1e-4, le=1e3, description="Variance of the kernel")
    noise_floor: float = Field(0.01, ge=1e-4, le=1e3, description="Least variance of a cell's counts")
