# The confirmed tracks that one UAV speaks for.
int64[] ids  # unique to that UAV
float64[] states  # x, y, east speed, north speed of each track
float64[] covariances  # 4 x 4 for each track
