# Where one source is believed to be.

float64 x_m          # east
float64 y_m          # north
float64 intensity    # its level at 1 m, in lux, counts a second or milliwatts; 0 if the strategy cannot say
float64 radius_m     # holds the source with 95% probability; 0 if the strategy cannot say
float64 probability  # that there is such a source; 0 if the strategy cannot say
