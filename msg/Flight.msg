# An aircraft's state, and the wind that carries it.
float64 x_m
float64 y_m
float64 heading_rad  # anticlockwise from east
float64 bank_rad  # positive lowers the right wing
float64 wind_east_mps
float64 wind_north_mps
