# An aircraft's state, and the wind that carries it.
float64 x_m
float64 y_m
float64 heading_rad  # anticlockwise from east
float64 bank_rad  # positive lowers the right wing
float64 wind_east_mps
float64 wind_north_mps
float64 z_m  # above the terrain's datum, or above the flat ground
float64 pitch_rad  # positive lowers the nose
float64 east_mps  # a multirotor's velocity over the ground
float64 north_mps
float64 climb_mps
